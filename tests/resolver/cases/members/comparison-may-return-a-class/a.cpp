struct Filter {
    Filter negated() const; // @negated
};

struct Column {
    Filter operator==(int value) const;
};

void apply(bool always) {} // @by_bool
void apply(Filter filter) {}

void query(Column age, int limit) {
    (age == 30).negated();
    //          ^ def negated
    apply(limit == 30);
//  ^ def by_bool!
}
