#include "shapes.h"

void f(std::vector<Node *> v, std::map<int, Node> m, std::unique_ptr<Node> u) {
    v[0]->id;
    //    ^ def id!
    (*v.begin())->id;
    //            ^ def id!
    u->next();
    // ^ def next!

    for (auto n : v)
        n->size();
        // ^ def size!
    for (auto &[key, node] : m)
        node.id;
        //   ^ def id!

    m.find(1)->second.id;
    //                ^ def id!
    std::make_shared<Node>()->id;
    //                        ^ def id!
    v.size();
//    ^ def
}
