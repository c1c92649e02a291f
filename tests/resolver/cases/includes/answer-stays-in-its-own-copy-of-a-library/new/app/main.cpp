#include "lib/api.h"

int f() {
    return version();
    //     ^ def new!
}
