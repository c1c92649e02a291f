#include "lists.h"
struct Ink { int shade; }; // @shade
struct Pen {
//     ^ members width colour
    ALL(FIELD)
    ALL(GETTER)
};
enum Tag { ALL(TAG) };

int draw(Pen pen) {
    return pen.width + pen.get_colour().shade + tag_colour;
//             ^ def width
//                         ^ def colour
//                                      ^ def shade
//                                              ^ def colour
}
