#include "a.h"

int f(struct timer *t) {
    int watched = t->watcher->fd;
    //               ^ def watcher!
    //                        ^ def fd!
    int unused = t->spare.fd;
    //              ^ def spare!
    //                    ^ def fd!
    return watched + unused + t->port + t->due;
    //                           ^ def port~
    //                                     ^ def due!
}
