static int step(void) { return 1; } // @slow
//         ^ uses call~
#include "loop.inc"
