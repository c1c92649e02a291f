#include "a.h"

int f(struct client *c) {
    return c->pending.count;
    //                ^ def count!
}
