struct Shelf {
    width: u32,
    depth: u32,
}

impl Default for Shelf {
    fn default() -> Self { // @default
        Shelf { width: 1, depth: 1 }
    }
}

fn plain() -> Shelf {
    Default::default()
//           ^ def default!
}

fn wide() -> Shelf {
    Shelf { width: 9, ..Default::default() }
//                               ^ def default!
}

fn count() -> u32 {
    Default::default()
//           ^ def
}
