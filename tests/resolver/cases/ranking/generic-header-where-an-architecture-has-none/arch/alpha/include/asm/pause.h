#define PAUSE_LOOPS 9 // @alpha
