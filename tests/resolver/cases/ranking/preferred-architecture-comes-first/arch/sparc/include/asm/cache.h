#define LINE_BYTES 32 // @sparc
