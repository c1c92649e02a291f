static int margin = 2; // @variable

static int scale(int size) { // @function
    return size * 2;
}

int before(void) {
    return scale(margin);
    //     ^ def function!
    //           ^ def variable!
}

#define margin 8 // @constant
#define scale(size) ((size) * 3) // @macro

int between(void) {
    return scale(margin);
    //     ^ def macro!
    //           ^ def constant!
}

#undef margin

int after(void) {
    return margin;
    //     ^ def variable!
}
