#ifdef LACKS_TIMEVAL
struct timeval { // @stand_in
    long tv_sec; // @seconds
    long tv_usec;
};
#else
#include <sys/time.h>
#endif
