struct Pair {
    low: u8, // @low
    high: u8, // @high
}

enum Shape {
    Round(Pair),
    Flat { side: Pair }, // @flat
}

const LIMIT: u8 = 3; // @limit

fn size(size: u8) -> u8 {
//      ^ @argument
    size
//  ^ def argument!
}

fn walk(size: u8, shape: Shape, found: Option<u8>) {
//      ^ @outer
    let size = size + 1;
    //  ^ @inner
    //         ^ def outer!
    {
        let size = 2;
        //  ^ @block
        drop(size);
        //   ^ def block!
    }
    drop(size);
    //   ^ def inner!

    if let Some(size) = found {
    //          ^ @tested
        drop(size);
        //   ^ def tested!
    } else {
        drop(size);
        //   ^ def inner!
    }

    match shape {
        Shape::Round(pair) | Shape::Flat { side: pair } => drop(pair.low),
        //           ^ @first
        //                                                      ^ def first!
        //                                                           ^ def low!
    }
    match size {
        LIMIT => {}
//      ^ def limit!
        other => println!("{other}"),
//      ^ @other
        //                  ^ def other!
    }
    assert!(matches!(found, Some(size) if size > 1));
    //                           ^ @guarded
    //                                    ^ def guarded!
}

fn shorthand(high: u8) -> Pair {
//           ^ @parameter
    let pair = Pair { low: 1, high }; // @built
    //                        ^ def parameter!
    let Pair { high, .. } = pair; // @taken
    pair
}

fn last(pair: Pair) -> u8 {
    pair.high // @read
    //   ^ uses built! taken! read!
}
