#define LIMIT 4 // @windows
