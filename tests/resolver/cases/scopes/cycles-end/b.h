#include "a.h"

struct B : A {};

typedef T U;
