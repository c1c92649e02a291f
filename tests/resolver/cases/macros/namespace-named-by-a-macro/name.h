#define LIB lib // @macro

namespace LIB {
int count; // @count
}
