#include "lib.h"

static void step(void) {} // @step

void run(void) {
    step();
//  ^ def step!
    open_it();
//  ^ def open!
    LIMIT;
//  ^ def limit!
}
