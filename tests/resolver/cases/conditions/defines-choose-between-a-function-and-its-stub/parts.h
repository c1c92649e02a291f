#ifdef WITH_CACHE
void cache_flush(void);
#else
#define cache_flush() ((void)0)
#endif

#ifdef WITH_STATS
void stats_print(void);
#else
#define stats_print() ((void)0) // @no_stats
#endif

#if LOG_LEVEL > 2
typedef long log_mask;
#elif LOG_LEVEL == 2
typedef int log_mask; // @level_two
#else
typedef char log_mask;
#endif
