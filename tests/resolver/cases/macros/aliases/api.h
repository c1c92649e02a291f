int halt(void);
int stop(void);
int quit(void);
