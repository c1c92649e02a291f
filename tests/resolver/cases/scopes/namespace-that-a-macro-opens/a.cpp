#include "area.h"

GEO_BEGIN

int volume(int side) {
    return area(side) * side;
    //     ^ def inside!
}

GEO_END

namespace geo {
int surface(int side) {
    return 6 * area(side);
    //         ^ def inside!
}
}

int both() {
    return geo::area(2) + area(2);
    //          ^ def inside!
    //                    ^ def global!
}
