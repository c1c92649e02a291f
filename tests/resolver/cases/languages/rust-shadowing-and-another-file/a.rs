fn g(n: u8) {
    let n = n + 1;
    //  ^ @shadow
    h(n);
//  ^ def h~
//    ^ def shadow!
}
