#include <linux/types.h>

static u64 gain;
//     ^ def shared!
