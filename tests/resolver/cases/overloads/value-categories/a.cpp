#include <utility>

struct Parcel {};

void ship(Parcel &parcel) {} // @lvalue
void ship(const Parcel &parcel) {} // @const
void ship(Parcel &&parcel) {} // @rvalue

Parcel wrap();
Parcel &oldest();

void dispatch(Parcel mine, const Parcel &theirs, Parcel &&given) {
    ship(mine);
//  ^ def lvalue!
    ship(theirs);
//  ^ def const!
    ship(given);
//  ^ def lvalue!
    ship(oldest());
//  ^ def lvalue!
    ship(wrap());
//  ^ def rvalue!
    ship(Parcel{});
//  ^ def rvalue!
    ship(std::move(mine));
//  ^ def rvalue!
    ship(std::move(theirs));
//  ^ def const!
    ship(static_cast<Parcel &&>(mine));
//  ^ def rvalue!
}
