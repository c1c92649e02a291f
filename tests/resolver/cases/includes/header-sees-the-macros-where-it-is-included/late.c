#include "api.h"
#define WANT
#include "last.h"

int n = BITS;
//      ^ def bits~
