pub fn select() {} // @select
