#define GEO_BEGIN namespace geo { inline namespace v2 {
#define GEO_END } }
