int seen; // @global

int tally(int count) {
    int seen = 0; // @local
#ifdef STRICT
    if (count > 0) {
#else
    if (count >= 0) {
#endif
        seen += count;
    //  ^ def local!
    }
    return seen;
    //     ^ def local!
}

int total(void) {
    return seen;
    //     ^ def global!
}
