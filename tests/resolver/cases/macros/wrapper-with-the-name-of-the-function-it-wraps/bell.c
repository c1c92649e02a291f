#include "bell.h"

#undef ring
int ring(int times) { // @function
    return times;
}

int ring_once(void) {
    return ring(1);
    //     ^ def function!
}
