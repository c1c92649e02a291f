#include "a.h"

int f(B b, T t) {
    return b.own + b.none + t.own;
    //       ^ def own!
    //               ^ def
    //                        ^ def
}
