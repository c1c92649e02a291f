#define TUNED 1
