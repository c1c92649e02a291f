#define GEO_BEGIN namespace geo {
#define GEO_END }

GEO_BEGIN
void scale(int by) {} // @inside
GEO_END

void scale(double by) {} // @global

void zoom() {
    scale(2);
//  ^ def global
}
