// Package parallel spreads work over the cores.
package parallel

import (
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// Map returns the result of work for each item, in the items' order.
func Map[Item, Result any](items []Item, work func(Item) Result) []Result {
	results := make([]Result, len(items))
	var taken atomic.Int64
	worker := func() {
		for i := taken.Add(1) - 1; i < int64(len(items)); i = taken.Add(1) - 1 {
			results[i] = work(items[i])
		}
	}
	var others sync.WaitGroup
	for range min(len(items), runtime.GOMAXPROCS(0)) - 1 {
		others.Go(worker)
	}
	worker() // a new goroutine would have to be woken, and to grow its stack
	others.Wait()
	return results
}

// InOrder is Map for results too large to hold together: it works on a few items at a time.
func InOrder[Item, Result any](items []Item, work func(Item) Result) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		for few := range slices.Chunk(items, 4*runtime.GOMAXPROCS(0)) {
			for _, result := range Map(few, work) {
				if !yield(result) {
					return
				}
			}
		}
	}
}
