#define TESTER(n) static inline int Is##n(int f) { return f; }
#define FLAG(n) TESTER(n) static inline void Set##n(void) {}

FLAG(Dirty) FLAG(Locked)
//   ^ @dirty
//   ^ uses tested
//               ^ @locked
