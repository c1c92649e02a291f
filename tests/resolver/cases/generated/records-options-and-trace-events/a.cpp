#ifdef CONFIG_FAST
//     ^ def fast~
int f() {
    trace_switched(1);
//  ^ def switched~
    trace_woke(1);
//  ^ def woke~

    int opcodes = Toy::ADD32ri + Toy::VADD;
    //                 ^ def add~
    //                                ^ def add~
    return opcodes + Intrinsic::copy + diag::err_bad;
    //                          ^ def copy~
    //                                       ^ def bad~
}
#endif

void copy() {}
