#include "flags.h"

int f(void) {
    SetLocked();
//  ^ def locked~
    return IsDirty(1); // @tested
    //     ^ def dirty~
}
