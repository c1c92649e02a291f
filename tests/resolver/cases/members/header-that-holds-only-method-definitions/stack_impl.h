namespace box {

template <class T> bool Stack<T>::is_full() const { // @is_full
    return height == 8;
    //     ^ def height!
}

template <class T> void Stack<T>::push(T item) { // @push
//                      ^ def stack
    if (!is_full())
    //   ^ def is_full
        items[height++] = item;
    //  ^ def items
}

}
