pub fn pad() {} // @pad
