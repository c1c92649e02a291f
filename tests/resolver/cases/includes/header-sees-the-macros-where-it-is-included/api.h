#ifdef WANT
#include "bits.h"
#endif
