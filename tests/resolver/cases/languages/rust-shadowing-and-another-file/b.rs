pub fn h(n: u8) {} // @h
