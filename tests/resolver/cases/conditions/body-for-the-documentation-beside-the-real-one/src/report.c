#include "api.h"

int is_idle(struct channel *channel) {
//                 ^ def real
    return channel_depth(channel) == 0;
}
