struct Filter {
    Filter negated() const; // @filter
};

struct Column {
    Filter operator==(int value) const;
    Column negated() const;
};

void apply(bool always);
void apply(Filter filter); // @by_filter

void query(Column age) {
    (age == 30).negated();
    //          ^ def filter

    auto adults = age == 18;
    adults.negated();
    //     ^ def filter
}
