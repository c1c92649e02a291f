struct Token {}; // @token

class Parser {
    bool MATCH(Token); // @method

    bool next(Token token) {
        //    ^ def token!
        return MATCH(token);
        //     ^ def method
    }
};
