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
