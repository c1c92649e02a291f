typedef struct queue {
    int count; // @count
} queue; // @typedef

struct client {
    queue pending;
//  ^ def typedef!
};
