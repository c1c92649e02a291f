struct Version {
    int operator<=>(const Version &) const; // @compare
//      ^ uses older! newer!
};
template <class T> struct List {};

bool check(Version a, Version b) {
    List<Version> all;
//      ^ def
//              ^ def
    if (a < b) // @older
//        ^ def compare!
        return true;
    return a >= b; // @newer
//           ^ def compare!
}
