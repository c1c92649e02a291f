static void advance(void) {} // @advance
//          ^ uses called!

#include "piece.h"

static int later; // @later
