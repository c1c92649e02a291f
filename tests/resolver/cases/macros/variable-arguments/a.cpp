void fail(const char *why) {} // @plain
void fail(const char *why, int code) {} // @coded

#define CHECK(ok, ...) if (!(ok)) fail(__VA_ARGS__)
//                                ^ def plain~ coded~
