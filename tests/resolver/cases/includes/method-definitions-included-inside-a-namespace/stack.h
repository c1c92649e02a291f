namespace box {
class Stack { // @stack
public:
    void push(int item);
private:
    int height = 0; // @height
};
#include "stack_methods.h"
}
