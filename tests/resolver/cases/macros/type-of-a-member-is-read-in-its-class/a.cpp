struct Node {
    int v;
};

#define LINK Node *next;

namespace inner {
struct Node {
    int v; // @inner
};

struct List {
    LINK
};

int f(List *l) {
    return l->next->v;
    //              ^ def inner!
}
}
