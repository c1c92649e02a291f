#include "list.h"

struct reader {
    struct link queue;
    int fine;
};

struct dates {
    int due; // @due
};

struct book {
    struct link queue; // @queue
    struct dates dates; // @dates
    int fine; // @fine
};

int fine_of(struct link *queue) {
    return list_entry(queue, struct book, queue)->fine;
    //                                    ^ def queue!
    //                                            ^ def fine!
}

size_t due_offset(int due) {
    return offsetof(struct book, dates.due);
    //                           ^ def dates!
    //                                 ^ def due!
}
