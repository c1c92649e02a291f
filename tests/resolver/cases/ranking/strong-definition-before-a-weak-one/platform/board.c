#include "../hooks.h"

void board_setup(void) { // @setup
}

void board_halt(void) { // @halt
}
