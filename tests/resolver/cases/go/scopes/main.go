package main

import "path"

type row struct{ size int } // @row

func (r row) area() int { return r.size } // @row_area

type cell struct{}

func (c cell) area() int { return 0 } // @cell_area

func read() (row, error) { return row{}, nil }

func walk(value any, path path.Error) {
//                   ^ @parameter
//                        ^ def
    first, err := read()
    //     ^ @err
    second, err := read()
    _ = err
    //  ^ def err!
    if err := check(err); err != nil {
    // ^ @inner
    //              ^ def err!
    //                    ^ def inner!
        first.area()
        //    ^ def row_area!
    }
    var row row = second
    //  ^ @variable
    //      ^ def row!
    _, _ = row, path
    //     ^ def variable!
    //          ^ def parameter!

    switch shape := value.(type) {
    case cell:
        shape.area()
        //    ^ def cell_area!
    }
}
