#define scan lib_scan // @renaming

int scan(void) { // @function
//  ^ callers call
    return 0;
}

int parse(void) {
    return scan(); // @call
    //     ^ def renaming~ function~
}

int count(void) {
    return 1;
}

#define count lib_count // @later

int total(void) {
    return count();
    //     ^ def later!
}

#define WIDE(name) name##_16
#define match WIDE(match) // @widening

int match(void) { // @match
//  ^ def match~ widening~
    return 2;
}
