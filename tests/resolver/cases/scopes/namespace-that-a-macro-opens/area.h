#include "config.h"

GEO_BEGIN

inline int area(int side) { // @inside
    return side * side;
}

GEO_END

inline int area(int side) { // @global
    return side;
}
