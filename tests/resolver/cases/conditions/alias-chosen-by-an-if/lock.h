struct RealLock {
    void acquire() {} // @real
};

struct NoLock {
    void acquire() {} // @none
};

#ifdef THREADED
using Lock = RealLock; // @threaded
#else
using Lock = NoLock; // @single
#endif
