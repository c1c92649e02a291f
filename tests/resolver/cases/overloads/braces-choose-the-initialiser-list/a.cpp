#include <initializer_list>

void plot(int value) {} // @one
void plot(std::initializer_list<int> values) {} // @many

void draw() {
    plot(1);
//  ^ def one!
    plot({1, 2, 3});
//  ^ def many
}
