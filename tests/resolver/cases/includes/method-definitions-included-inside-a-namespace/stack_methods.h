inline void Stack::push(int item) { // @push
//          ^ def stack
    height++;
//  ^ def height
}
