#include <linux/types.h>

#include "band.h"
