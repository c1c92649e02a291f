#define PAUSE_LOOPS 1 // @generic
