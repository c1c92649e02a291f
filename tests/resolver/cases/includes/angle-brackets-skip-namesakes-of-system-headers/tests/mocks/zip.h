struct zip {
    int level;
};
