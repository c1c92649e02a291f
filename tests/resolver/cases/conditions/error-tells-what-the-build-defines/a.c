#ifndef LIB_COMPILED
#error "this file is only for the compiled library"
#endif

#include "api.h"

Handle first;
// ^ def compiled!
