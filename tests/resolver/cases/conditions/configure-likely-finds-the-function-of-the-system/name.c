#include "portable.h"

int send_name(int socket, const char *name) {
    if (socket == NO_SOCKET)
    //            ^ def posix~ winsock~
        return 0;
    return bounded_length(name, 32);
    //     ^ def system~ fallback~
}
