#include "audit.h"

void store_load(const char *path) {
    audit_open(path); // @call
//  ^ def real~ empty~
}
