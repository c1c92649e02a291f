namespace box {

template <class T> class Stack { // @stack
public:
    void push(T item);
    bool is_full() const;

private:
    T items[8]; // @items
    int height = 0; // @height
};

}

#include "stack_impl.h"
