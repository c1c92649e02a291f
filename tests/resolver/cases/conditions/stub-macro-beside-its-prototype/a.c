#include "a.h"

void f(void) {
    trace(1);
//  ^ def stub~
}
