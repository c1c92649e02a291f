enum class Mode { Read, Write };
enum Plain { One, Two };
struct Number { Number(int); };
Mode operator|(Mode, Mode); // @or
//   ^ uses joined!
bool operator==(const Number &, const Number &);
//   ^ uses

bool open(Plain plain) {
    Mode both = Mode::Read | Mode::Write; // @joined
//                         ^ def or!
    return plain == Two || (One | Two);
//               ^ def
//                              ^ def
}
