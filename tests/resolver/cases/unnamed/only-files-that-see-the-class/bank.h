#include "money.h"
Money &balance();
