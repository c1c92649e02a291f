#include "board.h"

int fan_start(void) { // @fan
    return 0;
}
