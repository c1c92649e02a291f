#include "b.h"

struct A : B {
    int own; // @own
};

typedef U T;
