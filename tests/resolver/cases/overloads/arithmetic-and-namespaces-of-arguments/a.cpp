namespace n {
struct S {};
void f(S) {} // @beside_its_type
}

void f(int) {} // @int
void f(double) {} // @double

void g(int i, char c, n::S s) {
    f(i + 1.0);
//  ^ def double!
    f(i ? 1 : 2.0);
//  ^ def double!
    f(c * i);
//  ^ def int!
    f(s);
//  ^ def beside_its_type!
}
