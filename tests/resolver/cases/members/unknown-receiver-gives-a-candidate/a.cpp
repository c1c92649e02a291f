struct A {
    int weight; // @weight
};

template <class T> int f(T t) {
    return t.weight;
    //       ^ def weight~
}
