namespace store {
inline namespace v3 {}
namespace v3 {
int size; // @size
}
}
int get() { return store::size; }
//                        ^ def size!
