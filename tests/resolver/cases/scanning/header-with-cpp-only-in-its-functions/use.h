#include "box.h"
inline int fill() {
    Box full(shelf::count); // @full
    return sizeof(full);
//                ^ def full!
}
