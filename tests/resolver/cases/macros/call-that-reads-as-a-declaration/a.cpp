struct Builder { Builder &size(int); };
#define WITH_SIZE(n) .size(n) // @with

void build(Builder builder) {
  builder WITH_SIZE(2);
//        ^ def with!
}

#define TWICE * 2 // @twice
void scale(int width) {
  width TWICE;
//      ^ def twice!
}
