#include "version.h"

#if AT_LEAST(4, 0)
typedef long handle;
#elif AT_LEAST(3, 2)
typedef int handle; // @third
#else
typedef short handle;
#endif

#if HAS(ZOOM) && !HAS(TILT)
#define AXES 1 // @zoom_only
#else
#define AXES 2
#endif

static handle motors[AXES];
//     ^ def third!
//                   ^ def zoom_only!
