#ifdef TRACING
void trace(int);
#else
#define trace(x) // @stub
#endif
