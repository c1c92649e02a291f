static int step(void) { return 8; } // @fast
//         ^ uses call~
#include "loop.inc"
