#ifdef PREFIXED
#define word lib_word
#define pack pack64
#endif

typedef int word; // @word
int pack(void), pack64(void);
