int verbosity = 1; // @initialised
