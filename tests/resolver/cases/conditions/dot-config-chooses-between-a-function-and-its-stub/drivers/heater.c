#include "board.h"

int heater_start(void) {
    return 0;
}
