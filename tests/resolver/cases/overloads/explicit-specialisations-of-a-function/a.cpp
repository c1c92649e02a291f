template <class T> int encode(T value) { // @primary
    return 0;
}

template <> int encode<bool>(bool value) { // @bool
    return 1;
}

template <> int encode(double value) { // @double
    return 2;
}

void write(bool flag, double ratio, long count) {
    encode(flag);
//  ^ def bool
    encode(ratio);
//  ^ def double
    encode(count);
//  ^ def primary
    encode<bool>(count);
//  ^ def bool
}
