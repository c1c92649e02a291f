#include <vector>

struct Name {
  void clear();
  int length() const;
};

void grow(int &size);
void print(const int &size);
void copy(int size);

class List {
  List() : size(0) {} // @initialised

  void change() {
    grow(size); // @by_reference
    int &alias = size; // @aliased
    name.clear(); // @method
    items.push_back(1); // @pushed
    items[0] = 2; // @indexed
  }

  int look() {
    print(size);
    copy(size);
    const int &alias = size;
    return name.length() + items.size() + items[0];
  }

  int size;
  //  ^ writes initialised! by_reference~ aliased~
  Name name;
  //   ^ writes method~
  std::vector<int> items;
  //               ^ writes pushed~ indexed
};
