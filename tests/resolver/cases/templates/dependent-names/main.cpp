#include "jobs.h"
struct Kiln { static void setup(); };
struct Mill {
    void start(); // @mill
//       ^ callers generic~
    static void setup(); // @setup
    int heat; // @heat
};
Holder<Mill> holder;
void work(Mill &mill) { run_twice(mill); }
