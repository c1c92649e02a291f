struct list {
    int length; // @length
};

enum {
    EMPTY // @empty
    DEPRECATED(2, "why")
    = 0
};
