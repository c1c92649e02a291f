struct frame {
    long pc;
};
