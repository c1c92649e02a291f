package store

type Item struct {
    Name string // @name
}

type Base struct{} // @base_type

func (b *Base) Close() error { return nil } // @close

type Shelf struct { // @shelf
    *Base
//   ^ @embedded
    Items map[string][]Item
}

type Closer interface { // @closer
//   ^ derived base_type! shelf!
    Close() error
//  ^ overrides close!
}

type Stack[T any] struct{ items []T }

func (s Stack[T]) Top() T { return s.items[0] }
