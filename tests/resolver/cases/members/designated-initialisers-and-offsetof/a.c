struct other {
    int x, in;
};

struct point {
    int x; // @x
};

struct line {
    struct point in; // @in
    union {
        int u; // @u
    };
};

struct line all[] = {
    [0] = { .in = { .x = 1 } },
    //       ^ def in!
    //               ^ def x!
    { .in.x = 2, .u = 3 }
    //    ^ def x!
    //            ^ def u!
};

int f(void) {
    return (struct point){ .x = 1 }.x + offsetof(struct line, in);
    //                      ^ def x!
    //                                                        ^ def in!
}
