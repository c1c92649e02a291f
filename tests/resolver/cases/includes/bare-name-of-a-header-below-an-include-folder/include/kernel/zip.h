struct zip {
    int level; // @level
};
