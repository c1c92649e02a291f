#include "area.h"

GEO_BEGIN

int volume(int side) {
    return area(side) * side;
    //     ^ def inside!
}

GEO_END

int both(geo::Point corner) {
//            ^ def point!
    return geo::area(corner.x) + screen::area(2);
    //          ^ def inside!
    //                      ^ def x!
    //                                   ^ def screen!
}
