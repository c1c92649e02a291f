#ifdef AUDITING
void audit_open(const char *path);
#else
#define audit_open(path) do { } while (0) // @empty
#endif
