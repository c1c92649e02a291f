#include <core/bitmap.h>

int zone_words(int pages) {
    return bitmap_words(pages);
    //     ^ def own!
}
