struct Small { int size; }; // @small
struct Large { int size; }; // @large
enum Grade { Low, Middle = 4, High };
constexpr int limit = 2 * High;

template <int N> struct Pick { typedef Small type; };
template <> struct Pick<10> { typedef Large type; };
template <int N> struct Down : Down<N - 1> {};
template <> struct Down<0> { int floor; }; // @floor
template <bool B> struct If { typedef Small type; };
template <> struct If<true> { typedef Large type; };

int sizes(Pick<limit>::type a, Pick<High>::type b, If<(limit > 3 && !Low)>::type c, Down<3> down) {
    return a.size + b.size + c.size + down.floor;
//           ^ def large!
//                    ^ def small!
//                             ^ def large!
//                                         ^ def floor!
}
