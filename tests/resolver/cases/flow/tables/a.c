struct command {
  const char *name;
  int (*run)(int);
  //    ^ overrides add_row remove_row
};

static int add(int n) { return n + 1; }
//         ^ callers add_row~ by_member~
static int remove_one(int n) { return n - 1; }

static struct command commands[] = {
  { "add", add }, // @add_row
  { .name = "remove", .run = &remove_one }, // @remove_row
};

static void idle(void) {}
//          ^ callers idle_row~ by_index~
static void busy(void) {}
//          ^ callers busy_row~ by_index~

static void (*const states[])(void) = {
  idle, // @idle_row
  [4] = busy, // @busy_row
};

int step(int i) {
  states[i](); // @by_index
  return commands[i].run(i); // @by_member
}
