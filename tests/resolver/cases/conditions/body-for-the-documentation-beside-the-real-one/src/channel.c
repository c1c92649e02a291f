#include "private.h"

int channel_depth(struct channel *channel) {
//                       ^ def real
    return channel->depth;
    //              ^ def depth
}
