int sum() {
    return 0;
}

template <class A, class... B> int sum(A a, B... b) { // @sum
    return a + sum(b...);
    //         ^ def sum~
}

template <class... B> int only(B... b) { // @only
    return only(b...);
    //     ^ def only!
}
