#include "board.h"

int boot(void) {
    fan_start();
//  ^ def fan!
    heater_start();
//  ^ def heater_stub!
    return LAMP_KIND;
    //     ^ def module!
}
