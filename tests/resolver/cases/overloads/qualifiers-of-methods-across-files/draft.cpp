#include "draft.h"

int Draft::words() const { // @const
//         ^ decls declared_const
    return 1;
}

int Draft::words() { // @mutable
//         ^ decls declared_mutable
    return 2;
}

int Draft::text() && { // @rvalue
//         ^ decls declared_rvalue
    return 3;
}

int Draft::text() const & { // @const_lvalue
    return 4;
}

int Draft::text() & { // @lvalue
    return 5;
}
