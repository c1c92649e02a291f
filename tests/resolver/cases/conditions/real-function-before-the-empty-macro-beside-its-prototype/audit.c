#include "audit.h"

static const char *last_opened;

void audit_open(const char *path) { // @real
//   ^ callers call
    last_opened = path;
}
