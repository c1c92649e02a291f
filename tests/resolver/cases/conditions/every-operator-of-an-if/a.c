#define FLAGS 0x14u
#define WIDTH 010
#define EMPTY

#if (FLAGS & (1 << 2)) && !(FLAGS >> 5) && (FLAGS ^ 4 | 1) == 17 && ~0 == -1
int bits; // @bits
#else
long bits;
#endif

#if WIDTH * 3 / 5 % 3 - 1 != 0 || WIDTH + 2 * 2 <= 11L
long sums;
#else
int sums; // @sums
#endif

#if (defined EMPTY ? 'b' - 'a' : 0) >= 1 /* a comment */ && \
    WIDTH < 9
int choice; // @choice
#else
long choice;
#endif

#if -1 < 0u
long sign;
#else
int sign; // @unsigned
#endif

int total(void) {
    int sum = bits;
    //        ^ def bits!
    sum += sums;
    //     ^ def sums!
    sum += choice;
    //     ^ def choice!
    return sum + sign;
    //           ^ def unsigned!
}
