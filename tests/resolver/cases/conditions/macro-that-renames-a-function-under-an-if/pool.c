#include "pool.h"

static char space[64];

void *pool_take(int size) { // @plain
    return space + size;
}
