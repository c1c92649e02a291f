struct io {
    int fd; // @fd
};

struct other {
    int fd;
};

#ifdef _WIN32
#define OWN_FIELDS void *port;
#else
#define OWN_FIELDS int port; // @port
#endif

#define BASE_FIELDS \
    /* the watcher */ \
    struct io *watcher; /* @watcher */ \
    OWN_FIELDS

#define FIELD(type, name) type name;

struct timer {
    BASE_FIELDS
    int due; // @due
    FIELD(struct io, spare) // @spare
};
