#ifdef THREADS
#include "list.h"

int f(struct list *l) {
    return l->length == EMPTY;
    //        ^ def length!
    //                  ^ def empty!
}
#endif
