#include "shapes.h"

void f(Link p, Box<Node> b, Node all[], void *raw, Base *base) {
    p->next()->size();
    // ^ def next!
    //         ^ def size!
    b->size();
    // ^ def size!
    b.get().id;
    //      ^ def id!
    all[1].id;
    //     ^ def id!
    (*p).id;
    //   ^ def id!
    ((Node *)raw)->id;
    //             ^ def id!
    static_cast<Node *>(raw)->next();
    //                        ^ def next!

    if (auto *n = dyn_cast<Node>(base))
        n->next();
        // ^ def next!

    auto &again = *p;
    again.id;
    //    ^ def id!
}

struct Leaf : Node {
    int g() {
        return this->id + size();
        //           ^ def id!
        //                ^ def size!
    }
};
