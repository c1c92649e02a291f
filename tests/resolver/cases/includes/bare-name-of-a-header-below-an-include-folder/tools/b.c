#include <kernel/zip.h>

int f(struct zip *z) {
    return z->level;
    //        ^ def level!
}
