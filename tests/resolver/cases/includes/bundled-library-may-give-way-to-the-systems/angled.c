#include <zip.h>

int unpack(struct stream *in) {
    return in->left;
    //         ^ def left~
}
