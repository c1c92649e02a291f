package store

func Open() *Shelf { return nil } // @open
//           ^ def shelf!

func Join() {} // @namesake

type File struct{}

func (f File) Close(force bool) error { return nil }
