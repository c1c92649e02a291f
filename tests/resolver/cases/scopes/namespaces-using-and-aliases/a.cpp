namespace a {
int v; // @outer

namespace b {
int v; // @inner

int f() {
    return v;
    //     ^ def inner!
}
}
}

namespace c {
int w; // @w
int z; // @z
}

namespace d {
int w, z;
}

namespace ab = a::b;
using c::w;

int g() {
    using namespace c;
    return a::v + ab::v + w + z;
    //        ^ def outer!
    //                ^ def inner!
    //                    ^ def w!
    //                        ^ def z!
}
