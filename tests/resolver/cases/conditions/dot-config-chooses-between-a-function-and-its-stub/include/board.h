#ifdef CONFIG_FAN
int fan_start(void);
#else
static inline int fan_start(void) {
    return -1;
}
#endif

#ifdef CONFIG_HEATER
int heater_start(void);
#else
static inline int heater_start(void) { // @heater_stub
    return -1;
}
#endif

#if defined(CONFIG_LAMP)
#define LAMP_KIND 2
#elif defined(CONFIG_LAMP_MODULE)
#define LAMP_KIND 1 // @module
#else
#define LAMP_KIND 0
#endif
