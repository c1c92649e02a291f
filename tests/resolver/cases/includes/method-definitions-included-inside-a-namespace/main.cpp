#include "stack.h"

void fill(box::Stack &stack) {
    stack.push(1);
    //    ^ def push
}
