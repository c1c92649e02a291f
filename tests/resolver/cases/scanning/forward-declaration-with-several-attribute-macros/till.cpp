#include "receipt.h"

int amount_of(const Receipt &receipt) {
//                  ^ def receipt!
    return receipt.amount;
    //             ^ def amount!
}
