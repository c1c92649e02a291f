#if __has_builtin(__builtin_expect)
#define RARELY(x) __builtin_expect(x, 0) // @builtin
#else
#define RARELY(x) (x) // @plain
#endif

#if __has_include(<vendor/turbo.h>)
#define LANES 8 // @turbo
#else
#define LANES 1 // @scalar
#endif

#if __has_include("tuning.h")
#define BATCH 64 // @tuned
#else
#define BATCH 4
#endif

int width(int failed) {
    if (RARELY(failed))
    //  ^ def builtin~ plain~
        return LANES;
        //     ^ def scalar~ turbo~
    return BATCH;
    //     ^ def tuned
}
