// Package parallel spreads the work on a long list over all processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Parts cuts a list into parts of a size, and returns what work makes of each, in their order.
// A list of one part takes no goroutine.
func Parts[Item, Result any](list []Item, size int, work func(part []Item) Result) []Result {
	results := make([]Result, (len(list)+size-1)/size)
	var taken atomic.Int64
	takeParts := func() {
		for i := int(taken.Add(1)) - 1; i < len(results); i = int(taken.Add(1)) - 1 {
			results[i] = work(list[i*size : min(len(list), (i+1)*size)])
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(results)) - 1 {
		others.Go(takeParts)
	}
	takeParts()
	others.Wait()
	return results
}

// Each is Parts for work that has no result.
func Each[Item any](list []Item, size int, work func(part []Item)) {
	Parts(list, size, func(part []Item) struct{} {
		work(part)
		return struct{}{}
	})
}
