#include "../../a.h"

#ifdef HAVE_NAP
int nap(void) { // @nap
    return 2;
}
#endif
