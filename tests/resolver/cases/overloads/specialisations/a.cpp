template <class T> struct Info {
    static int key(); // @any
};

template <class T> struct Info<T *> {
    static int key(); // @pointer
};

template <> struct Info<short> {
    static int key(); // @short
};

int f() {
    return Info<char *>::key() + Info<short>::key() + Info<int>::key();
    //                   ^ def pointer!
    //                                        ^ def short!
    //                                                           ^ def any!
}
