template <class T> void store(T value) {} // @template
void store(int value) {} // @plain

void save(int count, short small, double ratio) {
    store(count);
//  ^ def plain!
    store(small);
//  ^ def template!
    store(ratio);
//  ^ def template!
    store<int>(count);
//  ^ def template!
    store<>(count);
//  ^ def template!
}
