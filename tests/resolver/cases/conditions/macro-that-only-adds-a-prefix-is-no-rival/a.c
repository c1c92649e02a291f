#include "lib.h"

int pack(void) { // @pack
    return 1;
}

static word f(void) {
//     ^ def word!
    return pack();
    //     ^ def pack~
}
