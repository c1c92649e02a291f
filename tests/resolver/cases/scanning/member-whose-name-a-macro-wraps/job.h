#define HIDDEN(name) name
#define GUARDED_BY(lock)
#define ALIGNED(size)
#define LINE_SIZE 64

typedef unsigned long count_t;

struct step {
    int HIDDEN(cost); // @cost
};

struct job {
    count_t HIDDEN(size); // @size
    struct step *HIDDEN(next); // @next
    struct step HIDDEN(steps)[4]; // @steps
    unsigned HIDDEN(is_done) : 1; // @done
    int first,
        HIDDEN(last); // @last
    struct step *(*HIDDEN(pick))(int); // @pick
    union {
        int code; // @code
    } HIDDEN(result);

    int lock; // @lock
    int guarded GUARDED_BY(lock); // @guarded
    union {
        int padded; // @padded
    } ALIGNED(LINE_SIZE);
};
