def int_copy;
//  ^ @copy
def err_bad; // @bad

multiclass Two {
    def rr;
    def NAME#32ri;
    def V#NAME;
}

defm ADD : Two;
//   ^ @add
