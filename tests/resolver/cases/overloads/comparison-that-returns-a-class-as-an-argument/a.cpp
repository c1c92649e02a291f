struct Filter {};

struct Column {
    Filter operator==(int value) const;
};

void apply(bool always) {} // @by_bool
void apply(Filter filter) {} // @by_filter

void query(Column age, int limit) {
    apply(age == 30);
//  ^ def by_filter
    apply(limit == 30);
//  ^ def by_bool!
}
