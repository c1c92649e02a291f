int depth; // @outer

void show(double value) {} // @double

namespace mine {
int early() {
    show(1);
//  ^ def double!
    return depth;
    //     ^ def outer!
}

int depth; // @inner

int late() {
    return depth;
    //     ^ def inner!
}
}

void show(int value) {} // @int

struct Shaft {
    int measure() {
        show(1);
    //  ^ def int!
        return depth;
        //     ^ def member!
    }

    int depth; // @member
};
