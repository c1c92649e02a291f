int nap(void);

#define LIMIT 1 // @limit
#ifdef SMALL
#undef LIMIT
#define LIMIT 2
#endif
