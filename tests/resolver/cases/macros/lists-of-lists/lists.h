#define BASIC(X) X(int, width) /* @width */
#define EXTRA(X) X(Ink, colour) /* @colour */
#define ALL(X) BASIC(X) EXTRA(X)
#define FIELD(type, name) type name;
#define GETTER(type, name) type get_##name() const { return name; }
#define TAG(type, name) tag_##name,
