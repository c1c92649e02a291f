#include <initializer_list>

struct Row {
    Row(int width, int fill) {} // @sized
    Row(std::initializer_list<int> cells) {} // @listed
};

void plot(int value) {} // @one
void plot(std::initializer_list<int> values) {} // @many

void draw() {
    plot(1);
//  ^ def one!
    plot({1});
//  ^ def many
    plot({1, 2, 3});
//  ^ def many

    auto blank = Row(4, 0);
    //           ^ def sized!
    auto pair = Row{4, 0};
    //          ^ def listed
}
