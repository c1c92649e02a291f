#include "../../a.h"

int nap(void) {
    return 1;
}
