#include <asm/cache.h>

char padding[LINE_BYTES];
//           ^ def sparc
