#include <vendor/stack.h>

void Stack::push(int item) {
    height += item;
//  ^ def height~
    this->height--;
    //    ^ def height~
}
