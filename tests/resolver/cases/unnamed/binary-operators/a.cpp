namespace geo {
struct Step {
    Step &operator+=(const Step &); // @add_to
//        ^ uses grow!
    Step operator*(double) const; // @scale
    Step operator-() const; // @negate
    Step operator-(const Step &) const; // @subtract
    friend bool operator==(const Step &, const Step &) { return true; } // @equal
    int length;
};
Step operator+(Step, Step); // @add
//   ^ callers sum! mixed!
Step operator*(double, const Step &); // @scale_left
}

int walk(geo::Step a, geo::Step b, geo::Step *many, int count) {
    a += b; // @grow
//    ^ def add_to!
//     ^ def add_to!
    count += 2;
//        ^ def
    geo::Step c = a + b; // @sum
//                  ^ def add!
    c = a + 2.0 * b - c * 3; // @mixed
//        ^ def add!
//              ^ def scale_left!
//                  ^ def subtract!
//                      ^ def scale!
    c = -a;
//      ^ def negate!
    geo::Step *next = many + 1;
//            ^ def
//                         ^ def
    if (a == *next && a != b)
//        ^ def equal!
//                      ^ def equal!
        return a.length + b.length;
//                      ^ def
    return 0;
}
