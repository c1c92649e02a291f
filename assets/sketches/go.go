// An outline of what Go has built in, for the types of what its containers give. It is never
// compiled or shown. `__each` is what `range` gives, and `__index` what brackets do.
package builtin

type slice[T any] interface {
	__index() T
	__each() (int, T)
}

type dictionary[K any, V any] interface {
	__index() V
	__each() (K, V)
}

type channel[T any] interface {
	__each() T
}

type error interface {
	Error() string
}

type (
	string struct{}
	bool   struct{}
	int    struct{}
)

func append[S any](items S, more ...any) S
func min[T any](first T, others ...T) T
func max[T any](first T, others ...T) T
func len(items any) int
