enum { BITS }; // @bits
