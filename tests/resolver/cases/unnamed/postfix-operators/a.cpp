struct Card { int rank; }; // @rank
struct Cursor {
    Cursor &operator++(); // @before
//          ^ uses ahead!
    Cursor operator++(int); // @after
//         ^ uses behind!
    Card &operator*() const; // @star
    Card *operator->() const; // @arrow
//        ^ uses reached!
    Card &operator[](int); // @index
    const Card &operator[](int) const; // @const_index
    int operator()(int, int) const; // @call
    bool operator!() const; // @not
};
Cursor deal();

int play(Cursor cursor, const Cursor &fixed, Card *plain) {
    ++cursor; // @ahead
//  ^ def before!
    cursor++; // @behind
//        ^ def after!
    Cursor copy(cursor);
//             ^ def
    int sum = (*cursor).rank + cursor->rank; // @reached
//             ^ def star!
//                                   ^ def arrow!
    sum += plain->rank + plain[1].rank;
//              ^ def
//                            ^ def
    sum += cursor[0].rank + fixed[0].rank;
//               ^ def index!
//                 ^ def index!
//                               ^ def const_index!
    return sum + deal()(1, 2) + !cursor;
//                   ^ def
//                     ^ def call!
//                              ^ def not!
}
