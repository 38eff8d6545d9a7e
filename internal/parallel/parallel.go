// Package parallel spreads work over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns the result of work for each item, in the items' order.
func Map[Item, Result any](items []Item, work func(Item) Result) []Result {
	results := make([]Result, len(items))
	var taken atomic.Int64
	drain := func() {
		for i := int(taken.Add(1)) - 1; i < len(items); i = int(taken.Add(1)) - 1 {
			results[i] = work(items[i])
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) - 1 {
		others.Go(drain)
	}
	drain()
	others.Wait()
	return results
}
