struct Small { bool is_zero() { return true; } }; // @small
struct Large { bool is_zero() { return false; } }; // @large

#define DISPATCH(CALL) do { if (is_small) return small.CALL; return large.CALL; } while (false)

struct Number {
  bool is_small;
  Small small;
  Large large;
  bool test() { DISPATCH(is_zero()); }
  //                     ^ def small~ large~
};
