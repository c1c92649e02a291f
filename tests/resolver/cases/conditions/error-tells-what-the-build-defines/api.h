#ifdef LIB_COMPILED
typedef long Handle; // @compiled
#else
typedef int Handle;
#endif
