int run(void) {
    advance(); // @called
    //  ^ def advance!
    return later;
    //     ^ def
}
