#include "shapes.h"

struct Square : shapes::Polygon {};

void refresh(Square square, shapes::Polygon *polygon) {
    render(square);
//  ^ def base!
    render(*polygon);
//  ^ def base!
}
