struct channel { // @real
    int depth; // @depth
    int head;
};
