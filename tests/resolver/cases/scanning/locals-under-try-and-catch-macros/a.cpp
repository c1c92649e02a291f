#define APP_TRY try
#define APP_CATCH(what) catch (what)

struct Failure {
    int code; // @code
};

int result; // @global
int failure;

int attempt() {
    APP_TRY {
        int result = 1; // @local
        if (result)
        //  ^ def local!
            throw Failure{2};
    }
    APP_CATCH(const Failure &failure) { // @caught
        return failure.code;
        //     ^ def caught
        //             ^ def code
    }
    return result;
    //     ^ def global!
}
