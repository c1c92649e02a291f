struct Dial { int turns; };
struct Crank {
    int turns; // @turns
    int read(this const Crank &self) { return self.turns; }
//                                                 ^ def turns!
    int take(this auto &&self) { return self.turns; }
//                                           ^ def turns~
    template <class Self> int peek(this Self &self) { return self.turns; }
//                                                                ^ def turns~
};
