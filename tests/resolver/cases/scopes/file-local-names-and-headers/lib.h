void open_it(void);
//   ^ def open!

#define LIMIT 1 // @limit
