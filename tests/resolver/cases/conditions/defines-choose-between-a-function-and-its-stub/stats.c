#include "parts.h"

void stats_print(void) {
}
