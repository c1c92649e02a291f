#ifdef FIRMWARE_BUILD
typedef unsigned long u64;
#else
#include <linux/types.h>
#endif
