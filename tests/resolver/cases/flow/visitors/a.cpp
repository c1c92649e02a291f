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

// The rows of this one are made by a build.
struct Loop {};
template <typename Derived> struct Walker {
#define TRY(call) if (!static_cast<Derived *>(this)->call) return false
#define STATEMENT(name) bool walk(name *node) { TRY(enter##name(node)); return true; } // @tries
#include "statements.inc"
};

struct Counter : Walker<Counter> {
  bool enterLoop(Loop *) { return true; }
  //   ^ callers tries~
};
