#include "stack.h"

void fill(box::Stack<int> &stack) {
    stack.push(1);
    //    ^ def push!
}
