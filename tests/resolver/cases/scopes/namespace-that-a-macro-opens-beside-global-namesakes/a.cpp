#include "area.h"

GEO_BEGIN

int volume(int side) {
    return area(side) * unit;
    //     ^ def inside!
    //                  ^ def unit!
}

GEO_END

int both() {
    return geo::area(2) + area(2) + unit + geo::unit;
    //          ^ def inside!
    //                    ^ def global!
    //                              ^ def gunit!
    //                                          ^ def unit!
}
