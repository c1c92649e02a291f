#include "counter.h"

static NEW_COUNTER(misses); // @misses
NEW_COUNTER(lookups); // @lookups

long miss(void) {
    lookups.hits++;
//  ^ def lookups
    return ++misses.hits;
    //       ^ def misses
    //              ^ def hits
}
