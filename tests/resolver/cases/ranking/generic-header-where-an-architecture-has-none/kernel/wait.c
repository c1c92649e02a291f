#include <asm/pause.h>

int wait_loops = PAUSE_LOOPS;
//               ^ def generic~
