typedef void (*step_fn)(void);
static step_fn ping, pong;
//             ^ overrides given

static void right(step_fn step);
static void left(step_fn step) { right(step); }
static void right(step_fn step) {
  left(step);
  ping = step;
}

void swap(void) {
  step_fn held = ping;
  ping = pong;
  pong = held;
  pong(); // @runs
}

static void tick(void) {
//          ^ callers given~ runs~
  left(tick); // @given
}
