#include <unistd.h>

void note(int value) {} // @int
void note(long value) {} // @long
void note(const char *text) {} // @text
void note(int value, int base) {} // @two

void report() {
    note(sysconf(_SC_PAGESIZE));
//  ^ def
    note(getlogin());
//  ^ def
    note(getpid(), 16);
//  ^ def two!
}

template <class T> void relay(T value) {
    note(value);
//  ^ def
}
