#include "deps/zip/zip.h"

int pack(struct stream *out) {
    return out->left;
    //          ^ def left!
}
