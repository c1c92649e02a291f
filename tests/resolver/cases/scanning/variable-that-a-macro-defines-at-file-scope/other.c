static int misses;
