#include "meter.h"

static int total;

void meter_tick(int amount) { // @real
//   ^ callers call
    total += amount;
}
