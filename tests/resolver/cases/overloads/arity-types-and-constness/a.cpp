struct A {};
struct B : A {};

void f() {} // @none
void f(int) {} // @int
void f(const char *) {} // @text
void f(A *) {} // @base

struct C {
    int at() { return 0; } // @mutable
    int at() const { return 0; } // @const
};

template <class T> void t(T &) {}
template <class T> void t(T *) {} // @pointer

void g(B *b, C m, const C &c) {
    f();
//  ^ def none!
    f(1);
//  ^ def int!
    f("x");
//  ^ def text!
    f(b);
//  ^ def base!
    m.at();
//    ^ def mutable!
    c.at();
//    ^ def const!
    t(b);
//  ^ def pointer!
    f(unknown);
//  ^ def int~
}
