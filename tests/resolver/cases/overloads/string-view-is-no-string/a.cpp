#include <string>
#include <string_view>

void greet(const std::string &name) {} // @string
void greet(std::string_view name) {} // @view

struct Anything {
    template <class T> Anything(const T &value) {}
};

void keep(const std::string &name) {}
void keep(Anything value) {} // @anything

void welcome(std::string owned, std::string_view borrowed) {
    greet(owned);
//  ^ def string!
    greet(borrowed);
//  ^ def view!
    greet(borrowed.substr(1));
//  ^ def view
    greet(owned.substr(1));
//  ^ def string
    keep(borrowed);
//  ^ def anything
}
