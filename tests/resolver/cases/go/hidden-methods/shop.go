package shop

import (
    "sync"

    "example.org/scales"
)

type Door struct{}

func (Door) Lock() {} // @door

type Room struct{ Door }
type House struct {
    sync.Mutex
    Room
}

func leave(house *House) {
    house.Lock()
//        ^ def door~
    scales.Weigh()
//         ^ def
}

type Lister interface {
//   ^ derived sizes!
    List(keep func(int) bool) []int
}

type Sizes struct{} // @sizes

func (Sizes) List(keep func(int) bool) []int { return nil }

type Names struct{}

func (Names) List(keep func(int) bool) []string { return nil }

type Picky struct{}

func (Picky) List(keep func(string) bool) []int { return nil }

type Plain struct{}

func (Plain) Name() string { return "" }

type Fancy struct{}

func (Fancy) Name() string { return "" } // @fancy

type Copy Plain
type Wrapped struct{ Fancy }
type Both struct {
    Copy
    Deeper
}
type Deeper struct{ Wrapped }

func name(both Both) string {
    return both.Name()
//              ^ def fancy!
}
