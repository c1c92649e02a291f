static int half_int(int n) { return n / 2; }
//         ^ callers chooses~ halves?
static double half_real(double n) { return n / 2; }
//            ^ callers chooses~ halves?

#define half(n) _Generic((n), int: half_int, double: half_real)(n) // @chooses

static void release(char **text) {}
//          ^ callers cleans~ attribute? scoped~

#define SCOPED __attribute__((cleanup(release))) // @attribute

int main(void) {
  char *first __attribute__((cleanup(release))) = 0; // @cleans
  SCOPED char *second = 0; // @scoped
  return half(4); // @halves
}
