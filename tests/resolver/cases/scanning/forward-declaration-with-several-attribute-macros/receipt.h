#include "forward.h"

class MUST_USE EXPORTED ALIGNED_TO(8) Receipt { // @receipt
public:
    int amount; // @amount
};
