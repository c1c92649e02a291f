#include "firmware.h"

static u64 frequency;
//     ^ def shared
