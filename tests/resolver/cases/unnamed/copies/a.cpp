struct Text {
    Text(const char *);
//  ^ uses converted! literal! bound!
    Text(const Text &);
//  ^ uses direct! copied! deduced! passed! returned!
    Text(Text &&);
//  ^ uses moved!
};
Text make();
void keep(Text);
void look(const Text &);
Text &&moved(Text &);

Text use(Text &text) {
    Text a(text); // @direct
    Text b = text; // @copied
    auto c = text; // @deduced
    Text &same = text;
    Text made = make();
    Text d = moved(text); // @moved
    Text e = "word"; // @converted
    keep(text); // @passed
    keep("word"); // @literal
    look(text);
    look("word"); // @bound
    return text; // @returned
}
