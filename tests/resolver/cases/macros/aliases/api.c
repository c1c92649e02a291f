#include "api.h"
#define second_name(old, new) extern __typeof(old) new __attribute__((weak, alias(#old)))

int halt(void) { return 0; } // @halt
//  ^ callers stopped! quitted! halted! made?
int stop(void) __attribute__((alias("halt")));
second_name(halt, quit); // @made
