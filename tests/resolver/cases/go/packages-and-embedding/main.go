package main

import (
    "strings"

    db "example.org/shop/store"
)

func main() {
    shelf := db.Open()
    //          ^ def open!
    shelf.Close()
    //    ^ def close!
    _ = shelf.Base
    //        ^ def embedded!
    for _, items := range shelf.Items {
        _ = items[0].Name
        //           ^ def name!
    }
    _ = []db.Item{{Name: "a"}}
    //             ^ def name!
    _ = db.Stack[db.Item]{}.Top().Name
    //                            ^ def name!
    strings.Join(nil, "")
    //      ^ def
    db.Lock()
    // ^ def lock_others~ lock_windows~
}
