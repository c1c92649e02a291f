#include "lib/api.h"

int version() { // @new
    return 2;
}
