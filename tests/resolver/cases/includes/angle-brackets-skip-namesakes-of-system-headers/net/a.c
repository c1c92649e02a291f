#include <pool.h>
#include <time.h>
#include <zip.h>

int f(struct pool *p, struct tm *t, struct zip *z) {
    return p->size + t->tm_year + z->level;
    //        ^ def size!
    //                  ^ def
    //                               ^ def
}
