#define LINE_BYTES 64
