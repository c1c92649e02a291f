struct counter {
    long hits; // @hits
};

#define NEW_COUNTER(name) struct counter name = { 0 }
