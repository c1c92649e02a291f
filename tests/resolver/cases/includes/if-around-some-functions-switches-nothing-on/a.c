#ifdef _WIN32
#include "a.h"

int one(void) {
    return 1;
}

int two(void) {
    return 2;
}
#endif

int f(void) {
    return ONLY;
    //     ^ def only~
}
