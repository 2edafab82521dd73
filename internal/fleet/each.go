package fleet

import (
	"context"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"
)

// memoryBudget bounds the bytes of the files that are in work at once. A larger file is read alone.
const memoryBudget = 128 << 20

// A Progress is told after each source how many are done. It may be nil.
type Progress func(done, total int)

// Each works on as many sources at once as fit into the memory budget, and returns the results in their order.
// Each takes at least one processor's share of that, which also bounds the number of goroutines.
func Each[T any](ctx context.Context, sources []Source, progress Progress, work func(Source) T) ([]T, error) {
	results := make([]T, len(sources))
	inFleet := len(sources) > 1
	memory := semaphore.NewWeighted(memoryBudget)
	share := int64(memoryBudget / runtime.GOMAXPROCS(0))
	if inFleet {
		// Small states make much garbage on a small heap. This is never touched, so it only makes collections rarer.
		defer runtime.KeepAlive(make([]byte, 32<<20))
	}
	var running sync.WaitGroup
	var counting sync.Mutex
	done := 0
	for i, source := range sources {
		weight := min(max(source.expectedSize(), share), memoryBudget)
		if err := memory.Acquire(ctx, weight); err != nil {
			break
		}
		running.Go(func() {
			defer memory.Release(weight)
			results[i] = work(source)
			if weight > share && inFleet {
				runtime.GC() // or the next large state is read while this one still takes memory
			}
			counting.Lock()
			defer counting.Unlock()
			if done++; progress != nil {
				progress(done, len(sources))
			}
		})
	}
	running.Wait()
	return results, ctx.Err()
}

// expectedSize estimates the bytes of the state once it is decompressed.
func (source Source) expectedSize() int64 {
	const typicalCompression = 20
	if strings.HasSuffix(source.Path, ".json") {
		return source.Size
	}
	return source.Size * typicalCompression
}
