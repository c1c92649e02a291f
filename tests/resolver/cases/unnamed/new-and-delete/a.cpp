struct Arena {};
struct Node {
    virtual ~Node(); // @node
//          ^ callers one! many! leaf!
    void *operator new(unsigned long, Arena &); // @in_arena
//        ^ uses placed!
    void *operator new(unsigned long); // @on_heap
    void operator delete(void *);
//       ^ uses one! leaf!
};
struct Leaf : Node {};
struct Branch : Node {
    ~Branch() override;
//  ^ callers branch! one~ many~ leaf~
};

void prune(Node *node, Node *nodes, Leaf *leaf, int *count, Arena &arena) {
    delete node; // @one
//  ^ def node!
    delete[] nodes; // @many
    delete leaf; // @leaf
//  ^ def node!
    delete count;
//  ^ def
    node = new (arena) Node; // @placed
//         ^ def in_arena!
    node = new Node();
//         ^ def on_heap!
}
void cut(Branch *branch) { branch->~Branch(); } // @branch
