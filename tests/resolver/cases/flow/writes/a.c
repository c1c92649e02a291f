#define STORE_ONCE(place, value) (*(volatile __typeof__(place) *)&(place) = (value))
#define LOAD_ONCE(place) (*(const volatile __typeof__(place) *)&(place))
#define RESET(request) ((request)->state = 0) // @in_body

struct range { int first, last; };
struct request {
  int state;
  //  ^ writes plain! wrapped! counted! stored! in_body designated! lent~ kept~ resets?
  struct range range;
  //           ^ writes nested! cleared~
  char tag[8];
  //   ^ writes element! copied~
  int *count;
  //   ^ writes points!
};

void update(int *state);
void show(const int *state);

int handle(struct request *request, int n) {
  request->state = 1; // @plain
  (request->state) |= 2; // @wrapped
  ++request->state; // @counted
  STORE_ONCE(request->state, 3); // @stored
  RESET(request); // @resets
  struct request other = { .state = 4 }; // @designated
  update(&request->state); // @lent
  int *state = &request->state; // @kept

  request->range.first = 1; // @nested
  memset(&request->range, 0, sizeof request->range); // @cleared
  request->tag[0] = 'a'; // @element
  strcpy(request->tag, "b"); // @copied
  request->count = &n; // @points

  *request->count = 2;
  show(&request->state);
  const int *seen = &request->state;
  STORE_ONCE(n, request->state);
  return LOAD_ONCE(request->state) == request->range.last + strlen(request->tag);
}
