#include <asm/pause.h>

int idle_loops = PAUSE_LOOPS;
//               ^ def alpha
