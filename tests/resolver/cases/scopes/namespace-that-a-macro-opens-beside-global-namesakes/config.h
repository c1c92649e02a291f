#define GEO_BEGIN namespace geo {
#define GEO_END }
