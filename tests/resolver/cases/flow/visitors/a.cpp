enum Kind {
#define NODE(name) Kind##name,
#include "nodes.def"
};

template <typename Derived> struct Visitor {
  void walk(Kind kind) {
    switch (kind) {
#define NODE(name) case Kind##name: return static_cast<Derived *>(this)->on##name(); // @pastes
#include "nodes.def"
    }
  }
  void onSum() {}
  void onCall() {}
};

struct Printer : Visitor<Printer> {
  void onSum() {}
  //   ^ callers pastes~
};

struct Stranger {
  void onSum() {}
  //   ^ callers pastes?
};
