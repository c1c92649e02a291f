#include <string.h>

#ifndef HAVE_STRNLEN
static size_t strnlen(const char *text, size_t most) {
    size_t length = 0;
    while (length < most && text[length])
        length++;
    return length;
}
#endif

size_t name_length(const char *name) {
    return strnlen(name, 32);
    //     ^ def
}
