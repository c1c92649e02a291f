#include "bank.h"
void interest() { balance() *= 2; } // @far
