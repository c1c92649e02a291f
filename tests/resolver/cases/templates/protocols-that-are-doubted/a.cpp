#include <tuple>
struct Raw { int id; };
struct Wait { Raw await_resume(); };
struct Promise { int await_transform(Wait); };
struct Both { Raw first, second; template <int N> auto get() const; };
template <> struct std::tuple_size<Both> { static const int value = 2; };

int read(Both both) {
    auto [a, b] = both;
    return a.id + (co_await Wait{}).id;
//           ^ def
//                                  ^ def
}
