struct Money {
    Money &operator*=(int);
//         ^ callers far!
};
