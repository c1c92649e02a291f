#include "name.h"

namespace LIB {
//        ^ def macro!
int f() {
    return count;
    //     ^ def count!
}
}
