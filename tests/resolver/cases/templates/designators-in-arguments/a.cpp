#include <vector>
struct Retry { int times; }; // @retry
struct Pause { int seconds; }; // @pause
struct Other { int times, seconds; };
struct Client {
    Client(int port, Retry retry);
    void tune(Retry);
    void tune(Pause);
};
void queue(const std::vector<Pause> &);

void start() {
    Client client(80, {.times = 3});
//                      ^ def retry!
    Client braced{80, {.times = 3}};
//                      ^ def retry!
    client.tune({.seconds = 1});
//                ^ def pause!
    queue({{.seconds = 1}, {.seconds = 2}});
//           ^ def pause!
//                           ^ def pause!
}
