#include <algorithm>
#include <functional>
#include <map>
#include <queue>
#include <vector>

char buffer[8];
//   ^ writes first! second! copied~
int count;
//  ^ writes

int fill(int n) {
  *buffer = 0; // @first
  *(buffer + 1) = 0; // @second
  memcpy(buffer + 2, "a", 1); // @copied
  return strlen(buffer + 1) + fill(count + 1) + sizeof(count++);
}

std::vector<int> sizes;
//               ^ writes at~ sorted~ begins~

int arrange() {
  sizes.at(0) = 1; // @at
  std::sort(sizes.begin(), sizes.end()); // @sorted
  *sizes.begin() = 1; // @begins
  return sizes.front() + std::count(sizes.begin(), sizes.end(), 1);
}

void on_key() {}
//   ^ callers listed~ looked_up~
std::map<int, std::function<void()>> handlers = {{1, on_key}}; // @listed

void press() {
  auto handler = handlers.find(1);
  handler->second(); // @looked_up
}

struct Item {
  explicit Item(void (*work)()) : work(work) {} // @stored
  void (*work)();
};
std::queue<Item> items;

void compact() {}
//   ^ callers queued~ stored~ run~
void schedule() { items.emplace(compact); } // @queued
void drain() { items.front().work(); } // @run
