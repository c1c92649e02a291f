pub fn open() {} // @posix
