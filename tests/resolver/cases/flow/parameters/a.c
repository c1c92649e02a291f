typedef int (*visit_fn)(int);

static int apply(visit_fn visit, int n) {
  visit_fn chosen = visit;
  return chosen(n); // @runs
}

static int apply_twice(int n, visit_fn visit) {
  return apply(visit, apply(visit, n));
}

static int other(visit_fn visit) {
  return visit(0);
}

static int square(int n) { return n * n; }
//         ^ callers given~ runs~

static int negate(int n) { return -n; }
//         ^ callers returned~ result~

static visit_fn pick(void) {
  return negate; // @returned
}

static int lost(int n) { return n; }
//         ^ callers handed~

int main(void) {
  apply_twice(2, square); // @given
  pick()(3); // @result
  register_outside(lost); // @handed
  return other(0);
}
