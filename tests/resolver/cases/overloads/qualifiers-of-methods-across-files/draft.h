struct Draft {
    int words(); // @declared_mutable
    int words() const; // @declared_const

    int text() &;
    int text() const &;
    int text() &&; // @declared_rvalue
};

Draft blank();
