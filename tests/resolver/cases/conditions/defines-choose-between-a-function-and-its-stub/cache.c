#include "parts.h"

void cache_flush(void) { // @flush
}
