#include <string.h>

#ifdef HAVE_STRNLEN
#define bounded_length strnlen // @system
#else
size_t own_strnlen(const char *text, size_t most);
#define bounded_length own_strnlen // @fallback
#endif

#ifdef HAVE_WINSOCK2_H
#define NO_SOCKET (~0u) // @winsock
#else
#define NO_SOCKET (-1) // @posix
#endif
