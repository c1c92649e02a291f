#include <tuple>
#include <type_traits>
#include <variant>
struct Cat { int age; }; // @cat
struct Dog { int age; }; // @dog
template <class T> using Other = std::conditional_t<std::is_same_v<T, Cat>, Dog, Cat>;
template <class T> typename std::conditional<std::is_pointer<T>::value, Dog, Cat>::type by_kind(T);

int ages(const std::tuple<int, Cat, Dog> &pets, std::variant<Cat, Dog> pet, Other<Cat> other, Cat cat) {
    auto [count, first, second] = pets;
    auto made = std::make_tuple(other, cat);
    int sum = std::get<2>(pets).age + std::get<Cat>(pets).age;
//                              ^ def dog!
//                                                        ^ def cat!
    sum += first.age + second.age + std::get<0>(made).age;
//               ^ def cat!
//                            ^ def dog!
//                                                    ^ def dog!
    sum += std::get<1>(pet).age + std::get_if<0>(&pet)->age;
//                          ^ def dog!
//                                                      ^ def cat!
    return sum + other.age + by_kind(&cat).age + by_kind(cat).age;
//                     ^ def dog!
//                                         ^ def dog!
//                                                            ^ def cat!
}
