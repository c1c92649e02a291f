struct Handle {
    explicit operator bool() const;
//           ^ uses tested! negated! joined! chosen! cast! looped! declared!
};
struct Metres {
    operator double() const;
//  ^ uses assigned! passed! returned! c_cast!
};
Handle find();
void measure(double);

double use(Handle handle, Metres metres, bool plain) {
    if (handle) {} // @tested
    plain = !handle; // @negated
    plain = plain && handle; // @joined
    plain = handle ? 1 : 2; // @chosen
    plain = static_cast<bool>(handle); // @cast
    for (; handle;) {} // @looped
    if (Handle found = find()) {} // @declared
    Handle copy = handle;
    double length = metres; // @assigned
    measure(metres); // @passed
    length = (double)metres; // @c_cast
    Metres same = metres;
    return metres; // @returned
}
