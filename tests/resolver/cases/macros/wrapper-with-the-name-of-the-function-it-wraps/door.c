#include "bell.h"

int press(int times) {
    return ring(times);
    //     ^ def wrapper
}

int press_unchecked(int times) {
    return (ring)(times);
    //      ^ def function!
}

int (*on_press)(int) = ring;
//                     ^ def function!
