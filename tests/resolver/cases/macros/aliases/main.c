#include "api.h"
int main(void) {
    stop(); // @stopped
//  ^ def halt!
    quit(); // @quitted
//  ^ def halt!
    return halt(); // @halted
}
