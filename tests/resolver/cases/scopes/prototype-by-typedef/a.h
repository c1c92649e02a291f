typedef int getter_fn(void);
getter_fn read_level;
