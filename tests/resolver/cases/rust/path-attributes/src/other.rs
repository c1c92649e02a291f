pub fn open() {} // @other
