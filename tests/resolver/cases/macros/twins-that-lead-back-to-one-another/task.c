struct task {
    int state; // @state
};

struct other {
    int state;
};

#if RUNNING == 1
#define running fetch()
#elif RUNNING == 2
#define running fetch()
#elif RUNNING == 3
#define running fetch()
#else
#define running ((struct task *)0x100)
#endif

#if FETCH == 1
#define fetch() frame()->owner
#elif FETCH == 2
#define fetch() running
#elif FETCH == 3
#define fetch() (running)
#else
#define fetch() running
#endif

#if FRAME == 1
#define frame() ((struct frame *)running)
#elif FRAME == 2
#define frame() (running + 1)
#elif FRAME == 3
#define frame() running
#else
#define frame() running
#endif

int state(void) {
    return running->state;
    //              ^ def state~
}
