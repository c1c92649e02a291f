#define MODE FAST
#define FAST 2

#ifdef _WIN32
#define SEP 1
#elif defined(__linux__) && MODE == 2
#define SEP 2 // @linux
#else
#define SEP 3
#endif

#ifdef A
static int pick(void) {
    return 1;
}
#else
static int pick(void) { // @without_a
    return 2;
}

int same_arm(void) {
    return pick();
    //     ^ def without_a!
}
#endif

int f(void) {
    return SEP + pick();
    //     ^ def linux~
    //           ^ def without_a~
}
