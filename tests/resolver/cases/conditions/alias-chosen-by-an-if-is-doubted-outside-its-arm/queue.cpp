#include "lock.h"

static Lock queue_lock;
//     ^ def single~ threaded~

#ifdef THREADED
void wake(Lock &lock) {
//        ^ def threaded!
    lock.acquire();
    //   ^ def real!
}
#endif
