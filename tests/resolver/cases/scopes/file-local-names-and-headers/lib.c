#include "lib.h"

void open_it(void) {} // @open
