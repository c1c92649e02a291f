struct Sum {
    Sum &operator+=(int);
    explicit operator bool() const;
    ~Sum();
};

void settle(Sum *sum, int plain) {
//   ^ callees added! tested! deleted!
    *sum += 1; // @added
    plain += 1;
    if (*sum) // @tested
        delete sum; // @deleted
}
