#include "coins.h"

const char *names[] = {
#define COIN(name) #name, // @name
//      ^ uses dime~ undone?
#include "coins.def"
};

int coin_count = 0
#define COIN(name) +1 // @count
//      ^ uses dime~ undone?
#include "coins.def"
    ;
