struct Shape { // @shape
    virtual int sides() const; // @sides
    virtual int sides(int) const;
};
struct Polygon : Shape {};
struct Square : Polygon {
    int sides() const override;
//                    ^ def sides!
};
Shape &pick();

int count(Square (&all)[4]) {
    const auto &chosen = pick();
//        ^ def shape!
    auto number = 1;
//  ^ def
    int override = 2; // @local
    return override;
//         ^ def local!
}
