struct Near { int depth; };
template <int N> struct Deeper : Deeper<N + 1> {};
template <class... T> struct Wider : Wider<T..., T...> {};
template <int N> struct Grows { static const int value = Grows<N + 1>::value; };

int sink(Deeper<0> deeper, Wider<int> wider, Deeper<Grows<0>::value> grown) {
    return deeper.depth + wider.depth + grown.depth;
//                ^ def
//                              ^ def
//                                            ^ def
}
