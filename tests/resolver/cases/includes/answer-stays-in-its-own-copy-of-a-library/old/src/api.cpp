#include "lib/api.h"

int version() { // @old
    return 1;
}
