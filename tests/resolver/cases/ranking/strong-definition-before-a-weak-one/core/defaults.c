#include "../hooks.h"

__attribute__((weak)) void board_setup(void) { // @weak_setup
}

void __weak board_halt(void) { // @weak_halt
}

void restart(void) {
    board_halt();
//  ^ def halt
}
