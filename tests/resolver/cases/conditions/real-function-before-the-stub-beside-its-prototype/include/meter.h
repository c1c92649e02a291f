#ifdef CONFIG_METER
void meter_tick(int amount);
#else
static inline void meter_tick(int amount) { // @stub
}
#endif
