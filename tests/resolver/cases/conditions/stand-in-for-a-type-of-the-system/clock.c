#include "clock.h"

long whole_seconds(const struct timeval *when) {
//                              ^ def
    return when->tv_sec;
    //           ^ def
}

#ifdef LACKS_TIMEVAL
void clear_seconds(struct timeval *when) {
//                        ^ def stand_in!
    when->tv_sec = 0;
    //    ^ def seconds!
}
#endif
