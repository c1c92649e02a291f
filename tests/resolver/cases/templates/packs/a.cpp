struct Wheel { int size; }; // @wheel
struct Seat { int size; }; // @seat
template <class T> struct Part { T part; };

template <class... Parts> struct Count { static const int value = sizeof...(Parts); };
template <class... All> struct Last;
template <class Only> struct Last<Only> { typedef Only type; };
template <class First, class... Rest> struct Last<First, Rest...> : Last<Rest...> {};
template <class... Parts> typename Last<Parts...>::type last_of(Parts... parts);

struct Rolls { void roll(); }; // @roll
struct Steers {};
template <class... Skills> struct Vehicle : Skills... {};
template <class... Parts> struct Kit : Part<Parts>... {};

int sizes(Wheel wheel, Seat seat, Vehicle<Steers, Rolls> bike, Kit<Seat> kit) {
    bike.roll();
//       ^ def roll!
    int sum = last_of(wheel, wheel, seat).size;
//                                        ^ def seat!
    return sum + last_of(seat, wheel).size + kit.part.size;
//                                    ^ def wheel!
//                                                    ^ def seat!
}
