//! Arguments, locals and labels, and where each can be named.

use super::{assert_declared, references};

#[test]
fn arguments_locals_and_labels() {
    let text = "
        int f(int v) {
          { long v = 1; }
          for (auto &v : all) {}
          goto v;
        v:
          return [](char v) { return 0; }(v);
        }
    ";
    assert_eq!(
        references("a.cpp", text, "v"),
        "1 argument f, 2 local f, 3 local f, 4 - f, 5 label f, 6 argument f"
    );
}

#[test]
fn pointers_to_members_and_functions() {
    let text = "
        int a(int Lamp::*v) {} // argument
        int b(void (home::Lamp<T>::*const v)() const) {} // argument
        void c() {
          { int Lamp::*v = &Lamp::level; } // local
          { Level (Lamp::*v)(int) = &Lamp::dim; } // local
          { Level (*v)[3] = rows; } // local
          { int (&v)[3] = row; } // local
        }
    ";
    assert_declared("a.cpp", text, "v");
}

#[test]
fn expressions_that_look_like_declarations() {
    let text = "
        void f() {
          if (a * v) {}
          if (a & v == 0) {}
          while (a < b && c > v) {}
          ready && v(1);
          release(*v);
          convert(*v)(1);
          delete v;
          throw v;
          int n = same<A, v, B> ? 1 : 0;
          extern int v;
          int v(int);
        }
    ";
    assert_declared("a.cpp", text, "v");
}

#[test]
fn locals_whose_types_are_written_in_place() {
    let text = "
        void f(struct lake *lake) {
          { enum { IDLE, BUSY } v = IDLE; } // local
          { static struct { int a : 3; } v[] = { { 1 } }; } // local
          { __auto_type v = lake; } // local
          { typeof(*lake) v; } // local
          { _Atomic int v; } // local
          total = ({ int v = 1; 2; }); // local
        }
    ";
    assert_declared("a.c", text, "v");
}

#[test]
fn declarations_in_conditions_and_handlers() {
    let text = "
        void f() try {
          if (Lock v; ready()) {} // local
          if (auto [v, w] = pair(); w) {} // local
          while (Node *v = next()) {} // local
          namespace v = a::b; // namespace
        } catch (Error &v) { // local
        }
    ";
    assert_declared("a.cpp", text, "v");
}

#[test]
fn lambdas_wherever_an_expression_can_stand() {
    let text = "
        Hook first = wrap([](int v) {}); // argument
        REGISTER(name, [](int v) {}); // argument
        struct Button {
          Hook press{[](int v) {}}; // argument
          Button() : press([](int v) {}) {} // argument
          void on(Hook hook = [](int v) {}); // argument
        };
        void f() {
          CHECK(all([](int v) NO_THROW(x) -> bool {})); // argument
          auto a = []<class v>(int) {}; // typedef
          auto b = []<int v>(int) {}; // argument
        }
    ";
    assert_declared("a.cpp", text, "v");
}

#[test]
fn locals_whose_names_are_in_capitals() {
    let text = "
        void f() {
          { Builder IT(block); } // local
          for (Cursor IT(first); more(); step()) {} // local
          for (Cursor at(first), IT(last); more(); step()) {} // local
        }
    ";
    assert_declared("a.cpp", text, "IT");
}
