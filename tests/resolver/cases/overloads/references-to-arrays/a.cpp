template <unsigned long N> int width(const char (&)[N]); // @any
int width(const char (&)[1]); // @empty

int measured = width("word");
//             ^ def any empty

int sum(int (&)[2]); // @two
int sum(int (&)[3]); // @three
int pair[2];
int total = sum(pair);
//          ^ def two three

struct Text { template <unsigned long N> Text(const char (&)[N]); };
void say(int, Text); // @plain
void say(long, Text);
void greet() { say(1, "hello"); }
//             ^ def plain!
