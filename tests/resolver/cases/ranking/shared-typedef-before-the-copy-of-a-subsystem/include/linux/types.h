typedef unsigned long long u64; // @shared
