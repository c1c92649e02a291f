#ifdef COUNTING
#define BUMP(place) ((place)++)
#define PUT(place) ((void)0)
#else
#define BUMP(place) ((void)(place))
#define PUT(place) ((place) = 1)
#endif

int hits;
//  ^ writes bumped~ put~

void count(void) {
  BUMP(hits); // @bumped
  PUT(hits); // @put
}

#define HANDLE(key) on_##key()

static void on_a(void) {}
//          ^ callers pressed

void press(void) { HANDLE(a); } // @pressed
