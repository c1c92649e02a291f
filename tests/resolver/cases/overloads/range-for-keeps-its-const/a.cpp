struct F {};

template <class T> void see(const T *) {} // @const
template <class T> void see(T *) {} // @mutable

void f(F (&all)[2]) {
    for (const F &a : all)
        see(&a);
    //  ^ def const!
    for (F &b : all)
        see(&b);
    //  ^ def mutable!
}
