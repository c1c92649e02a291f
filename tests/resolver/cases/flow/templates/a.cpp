template <typename Visit> void each(int count, Visit &&visit) {
  for (int i = 0; i < count; ++i)
    visit(i); // @visits
}

template <typename Signature> class Callback;
template <typename Result, typename... Arguments> class Callback<Result(Arguments...)> {
public:
  template <typename Callable> Callback(Callable &&callable);
  Result operator()(Arguments... arguments) const;
};

void walk(Callback<void(int)> step) {
  step(0); // @steps
}

void print(int) {}
//   ^ callers gives_print~ visits~
void mark(int) {}
//   ^ callers gives_mark~ steps~

void run() {
  each(3, print); // @gives_print
  walk(mark); // @gives_mark
}
