#include "../hooks.h"

void start(void) {
    board_setup();
//  ^ def setup
    board_halt();
//  ^ def halt
}
