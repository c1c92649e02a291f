#include "config.h"

GEO_BEGIN

inline int area(int side) { // @inside
    return side * side;
}
int unit; // @unit

GEO_END

inline int area(int side) { // @global
    return side;
}
int unit; // @gunit
