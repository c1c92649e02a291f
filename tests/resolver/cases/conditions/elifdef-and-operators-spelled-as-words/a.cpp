#define SMALL 1
#undef LARGE

#ifdef LARGE
using Index = long;
#elifdef SMALL
using Index = short; // @small
#else
using Index = int;
#endif

#if SMALL and not defined(LARGE) and true
using Count = short; // @words
#else
using Count = long;
#endif

struct Range {
    Index first;
//  ^ def small!
    Count length;
//  ^ def words!
};
