struct Other {
    int size();
    Other *next();
    int id;
};

struct Base {
    int size(); // @size
    int id; // @id
};

struct Node : Base {
    Node *next(); // @next
};

typedef Node *Link;

template <class T> struct Box {
    T *operator->();
    T &get();
};

template <class T, class U> T *dyn_cast(U *);
