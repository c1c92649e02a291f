#include "config.h"

GEO_BEGIN

struct Point { // @point
    int x; // @x
};

inline int area(int side) { // @inside
    return side * side;
}

GEO_END

namespace screen {
struct Point {
    int x;
};

inline int area(int side) { // @screen
    return side;
}
}
