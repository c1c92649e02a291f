int version();
