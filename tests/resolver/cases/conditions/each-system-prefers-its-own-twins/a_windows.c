#include "win32/limit.h"

int n = LIMIT;
//      ^ def windows!
