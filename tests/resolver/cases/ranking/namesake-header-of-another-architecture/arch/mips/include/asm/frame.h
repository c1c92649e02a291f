struct frame { // @mips
    long pc; // @mips_pc
};
