struct Oven { void start(); int heat; };
template <class Machine> void run(Machine &machine) { machine.start(); } // @generic
//                                                            ^ def mill~
template <class M> void run_twice(M &machine) { run(machine); }

template <class Part> struct Holder {
    int read();
    void prepare() { Part::setup(); }
//                         ^ def setup~
    Part part;
};
template <class P> int Holder<P>::read() { return part.heat; }
//                                                     ^ def heat~
