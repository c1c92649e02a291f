struct Stack {
    void push(int item);
    int height; // @height
};
