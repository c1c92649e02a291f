#define LIMIT 3 // @posix
