namespace lib {
struct Timer {}; // @timer
}
using lib::Timer;

struct Clock {
    int Ticks(); // @ticks
};

TEST_F(Clock, Ticks) {
    Ticks();
//  ^ def ticks!
}

TEST_CASE("Timer") {
    Timer timer;
//  ^ def timer!
}

TEST_CASE("elsewhere") {}

int read(Clock clock) {
    elsewhere();
//  ^ def
    return clock.Ticks();
    //           ^ def ticks!
}
