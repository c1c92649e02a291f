struct Op {
    enum {
#define OP(name, n) name = n,
#include "ops.def"
#undef OP
    };
};

namespace tok {
enum {
#define OP(name, n) kw_##name,
#include "ops.def"
};
}

#define COLOURS(X) X(RED) X(BLUE) // @red
#define NAME(c) c,
enum { COLOURS(NAME) };

int f() {
    return Op::Add + tok::kw_Sub + RED;
    //         ^ def add!
    //                    ^ def sub!
    //                             ^ def red!
}
