#define SMALL 1
#undef LARGE

#ifdef LARGE
using Index = long;
#elifdef SMALL
using Index = short; // @small
#else
using Index = int;
#endif

static Index first;
//     ^ def small!
