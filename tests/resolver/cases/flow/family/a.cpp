struct Shape {
  virtual int area() const = 0; // @base
};

struct Square : Shape {
  int area() const override; // @declared
};
int Square::area() const { return 4; } // @defined
//          ^ family base! declared! defined! sibling! through_base! on_sibling!

struct Circle : Shape {
  int area() const override { return 3; } // @sibling
};

struct Field {
  int area() const { return 1; }
};

int total(Shape &shape, Circle &circle, Field &field) {
  int sum = shape.area(); // @through_base
  sum += circle.area(); // @on_sibling
  return sum + field.area();
}

#ifdef FAST
int root(int n) { return n; } // @fast
//  ^ family fast! slow! rooted!
#else
int root(int n) { return n / 2; } // @slow
#endif
int four = root(16); // @rooted

class Box { // @box
//    ^ family box! made! unmade! boxed!
  Box(); // @made
  ~Box(); // @unmade
};
Box *box; // @boxed
