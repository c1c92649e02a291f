static void step(void) {}

#define LIMIT 2
