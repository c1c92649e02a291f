export module units;
export int convert(int);
