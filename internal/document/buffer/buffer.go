// Package buffer allocates the memory that holds a whole state.
package buffer

import (
	"runtime/debug"
	"sync"
)

// large is the size from which tuning pays.
const large = 16 << 20

// The collector lets the heap grow by a share of what is live. A large state is nearly all of that and is
// never scanned, so by default garbage could take as much again, for no gain in speed.
var tightenCollector = sync.OnceFunc(func() { debug.SetGCPercent(18) })

// New returns an empty slice with room for size bytes.
func New(size int) []byte {
	buffer := make([]byte, 0, size)
	if size >= large {
		preferHugePages(buffer[:size])
	}
	return buffer
}

// Expect tunes the process for a state of the given size. Only the command calls it, not the Go API.
func Expect(size int) {
	if size >= large {
		tightenCollector()
	}
}
