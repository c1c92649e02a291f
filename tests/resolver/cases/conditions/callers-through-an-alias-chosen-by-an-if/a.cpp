struct RealLock {
    void acquire() {}
    //   ^ callers call
};

struct NoLock {
    void acquire() {}
};

#ifdef THREADED
using Lock = RealLock;
#else
using Lock = NoLock;
#endif

void push(Lock &lock) {
    lock.acquire(); // @call
}
