#include "api/money.pb.h"

void charge(shop::money::Price &price) {
//                       ^ def price~
    price.set_total_cents(1); // @in_cpp
    //    ^ def cents~
}
