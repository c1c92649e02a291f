#ifdef LIB_HAVE_VECTORS
#error "LIB_HAVE_VECTORS cannot be set by the build"
#elif defined(__GNUC__)
#define LIB_HAVE_VECTORS 1
#endif

#ifdef LIB_HAVE_VECTORS
typedef long Lane; // @wide
#else
typedef char Lane; // @narrow
#endif

Lane first;
// ^ def wide~ narrow~
