#define WANT
#include "api.h"
#undef WANT
#include "last.h"

int n = BITS;
//      ^ def bits!
