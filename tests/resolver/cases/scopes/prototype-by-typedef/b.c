#include "a.h"
int (*hook)(void) = read_level;
//                  ^ def body!
