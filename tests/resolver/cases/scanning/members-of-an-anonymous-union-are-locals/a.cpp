int raw;
int other; // @other
int f() {
  union {
    float real;
    int raw; // @raw
  };
  struct Named {
    int other;
  };
  return raw + other;
//       ^ def raw!
//             ^ def other!
}
