#define WRAPPER(Class, Handle) inline Class *unwrap(Handle handle) { return (Class *)handle; }
#define BOTH(Class, Handle) WRAPPER(Class, Handle)
#define SHARED(Class) static Class &instance() { static Class one; return one; }
