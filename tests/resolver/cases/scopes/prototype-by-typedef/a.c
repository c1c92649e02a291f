#include "a.h"
int read_level(void) { return 1; } // @body
