#define __weak __attribute__((weak))

void board_setup(void);
void board_halt(void);
