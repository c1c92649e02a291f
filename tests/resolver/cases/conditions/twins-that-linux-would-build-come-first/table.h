static int table[2]; // @table
