struct attribute {
  const char *name;
  int (*show)(char *);
  //    ^ overrides size_attribute
};

#define ATTRIBUTE(which) struct attribute which##_attribute = { #which, which##_show }

static int size_show(char *page) { return 0; }
//         ^ callers size_attribute~ shows~
ATTRIBUTE(size); // @size_attribute

int read_attribute(struct attribute *attribute, char *page) {
  return attribute->show(page); // @shows
}

union hook {
  int (*open)(int);
  int (*close)(int);
};
struct entry { union hook hook; };

#define HOOK(which, function) { .hook = { .which = function } }
#define CALL_HOOK(which, ...) ({ struct entry *each = entries; each->hook.which(__VA_ARGS__); })

static int guard_open(int file) { return 0; } // @guard_open
//         ^ callers open_row~ opens~
static int guard_close(int file) { return 0; }

static struct entry entries[] = {
  HOOK(open, guard_open), // @open_row
  HOOK(close, guard_close),
};

int check_open(int file) {
//  ^ callees opens guard_open~
  return CALL_HOOK(open, file); // @opens
}

int check_close(int file) {
  return CALL_HOOK(close, file);
}
