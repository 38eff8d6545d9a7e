package main

import (
	"iter"
	"runtime"
	"sync"
)

// inOrder runs work on every item, on all cores, and yields the results in the
// items' order. Only a few results exist at once, however many items there are.
func inOrder[Item, Result any](items []Item, work func(Item) (Result, error)) iter.Seq2[Item, outcome[Result]] {
	return func(yield func(Item, outcome[Result]) bool) {
		var running sync.WaitGroup
		defer running.Wait()
		ahead := 2 * runtime.GOMAXPROCS(0)
		var queue []chan outcome[Result]
		for i, item := range items {
			for len(queue) < min(ahead, len(items)-i) {
				next, done := items[i+len(queue)], make(chan outcome[Result], 1)
				queue = append(queue, done)
				running.Go(func() {
					value, err := work(next)
					done <- outcome[Result]{value, err}
				})
			}
			if !yield(item, <-queue[0]) {
				return
			}
			queue = queue[1:]
		}
	}
}

type outcome[Result any] struct {
	value Result
	err   error
}
