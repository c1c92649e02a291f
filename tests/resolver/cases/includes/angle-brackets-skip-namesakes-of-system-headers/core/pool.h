struct pool {
    int size; // @size
};
