struct Ruler {
    int height;
    bool is_full() const;
};
