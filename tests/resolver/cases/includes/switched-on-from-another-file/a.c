#define WANT_BITS
#include "api.h"

int f(void) {
    return flush() + spare();
    //     ^ def flush!
    //               ^ def spare~
}
