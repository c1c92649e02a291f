#include <initializer_list>
struct Log { Log &operator<<(double); Log &operator<<(int); }; // @log
struct Time { int ticks; }; // @ticks
Time operator""_s(unsigned long long);
Time operator""_s(long double); // @real
struct Row { Row(int, int); Row(std::initializer_list<int>); };
//                          ^ uses braced!
template <class T, class... A> T *listed(A... all) { return new T{all...}; }
struct Flag { explicit operator bool() const; operator int(); };
//                                            ^ uses tested!

void write(Log &log, Time *time, Flag flag) {
    log << 1.f << 2. << 1'000 << 1e-3 << 1;
//             ^ def log!
//                   ^ def log!
//                            ^ def log!
//                                    ^ def log!
    1e3_s, 1e-3_s;
//  ^ def real!
//         ^ def real!
    listed<Row>(1, 2); // @braced
    if (flag) {} // @tested
    ::delete time;
    time->ticks = 0;
//        ^ def ticks!
}
