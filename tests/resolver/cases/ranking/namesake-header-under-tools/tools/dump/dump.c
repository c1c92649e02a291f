#include <core/bitmap.h>

int dump_words(int pages) {
    return bitmap_words(pages);
    //     ^ def copy
}
