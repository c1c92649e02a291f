#include "draft.h"

void review(Draft &open, const Draft &saved) {
    open.words();
    //   ^ def mutable!
    saved.words();
    //    ^ def const!
    open.text();
    //   ^ def lvalue!
    saved.text();
    //    ^ def const_lvalue!
    blank().text();
    //      ^ def rvalue!
}
