pub fn feed() {} // @feed
