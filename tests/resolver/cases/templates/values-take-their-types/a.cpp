constexpr int flags = 6;
constexpr bool is_set = flags & 4;
constexpr unsigned char wrapped = 257;
#ifndef SHORT
constexpr int width = 1;
#endif
template <int N> struct Slot { int value; };
template <> struct Slot<1> { int value; }; // @one

int read(Slot<is_set> a, Slot<wrapped> b, Slot<width> c) {
    return a.value + b.value + c.value;
//           ^ def one!
//                     ^ def
//                               ^ def
}
