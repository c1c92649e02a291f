#ifdef WANT_BITS
#include "bits.h"
#endif

#ifdef OTHER
#include "off.h"
#endif
