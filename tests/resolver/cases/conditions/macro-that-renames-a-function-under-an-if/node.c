#include "pool.h"

void *node_new(void) {
    return pool_take(16);
    //     ^ def plain~ renamed~
}

#ifdef CHECKED_POOL
void *node_new_guarded(void) {
    return pool_take(32);
    //     ^ def renamed!
}
#endif
