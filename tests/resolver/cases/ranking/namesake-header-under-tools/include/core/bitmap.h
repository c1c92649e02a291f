static inline int bitmap_words(int bits) { // @own
    return (bits + 63) / 64;
}
