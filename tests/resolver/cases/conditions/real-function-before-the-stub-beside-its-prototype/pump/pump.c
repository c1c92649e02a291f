#include "meter.h"

void pump(void) {
    meter_tick(1); // @call
//  ^ def real~ stub~
}
