#include "a.h"

#ifdef DYNAMIC
static int table[2];
#else
#include "table.h"
#endif

int f(void) {
#ifdef __linux__
    int mode = 1; // @mode
#else
    int mode = 2;
#endif
    return mode + nap() + table[LIMIT];
    //     ^ def mode~
    //            ^ def nap~
    //                    ^ def table~
    //                          ^ def limit~
}
