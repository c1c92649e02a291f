#include "api.h"

#ifndef MAKING_DOCS
#include "layout.h"
#endif
