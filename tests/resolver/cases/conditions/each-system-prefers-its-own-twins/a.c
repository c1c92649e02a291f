#include "limit.h"

int n = LIMIT;
//      ^ def posix~
