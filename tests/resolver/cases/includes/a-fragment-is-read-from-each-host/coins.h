struct purse {
#define COIN(name) int name; // @field
#include "coins.def"
};
