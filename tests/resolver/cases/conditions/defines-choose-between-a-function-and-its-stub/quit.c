#include "parts.h"

static log_mask shown;
//     ^ def level_two!

void quit(void) {
    cache_flush();
//  ^ def flush!
    stats_print();
//  ^ def no_stats!
}
