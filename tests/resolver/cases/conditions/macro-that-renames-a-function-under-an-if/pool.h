void *pool_take(int size);
void *pool_take_checked(int size, int line);

#ifdef CHECKED_POOL
#define pool_take(size) pool_take_checked(size, __LINE__) // @renamed
#endif
