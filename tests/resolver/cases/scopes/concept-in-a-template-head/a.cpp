namespace rules {
template <class T>
concept Small = sizeof(T) <= 8; // @small

template <class T, class U>
concept Fits = sizeof(T) <= sizeof(U); // @fits
}

struct Item {};

template <rules::Small Item> // @parameter
//               ^ def small!
void keep(Item item) {}
//        ^ def parameter!

using namespace rules;

template <Fits<long> T>
//        ^ def fits!
void pack(T item) {}

template <class T>
    requires Small<T>
    //       ^ def small!
void post(T item) {}

void drop(Small auto item) {}
//        ^ def small!
