static inline int bitmap_words(int bits) { // @copy
    return (bits + 31) / 32;
}
