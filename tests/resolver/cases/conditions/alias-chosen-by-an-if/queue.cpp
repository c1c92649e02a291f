#include "lock.h"

void push(Lock &lock) {
//        ^ def single~ threaded~
    lock.acquire();
    //   ^ def none~ real~
}

#ifdef THREADED
void wake(Lock &lock) {
//        ^ def threaded!
    lock.acquire();
    //   ^ def real!
}
#endif
