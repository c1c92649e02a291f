#define PACK(major, minor) ((major) * 100 + (minor))
#define VERSION PACK(3, 7)
#define AT_LEAST(major, minor) (VERSION >= PACK(major, minor))

#define FEATURE_ZOOM 1
#define FEATURE_TILT 0
#define HAS(feature) FEATURE_##feature
