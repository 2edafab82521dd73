// Package buffer allocates the memory that holds a whole state.
package buffer

import (
	"runtime"
	"sync"
)

// large is the size from which tuning pays.
const large = 16 << 20

// New returns an empty slice with room for size bytes.
func New(size int) []byte {
	buffer := make([]byte, 0, size)
	if size >= large {
		preferHugePages(buffer[:size])
	}
	return buffer
}

var prepared sync.Once

// Expect prepares the heap for the many small objects that index a state of the given size. They will be put in the
// memory that this frees, and so get huge pages too. Only the command calls it, not the Go API.
func Expect(size int) {
	const most = 256 << 20
	if size >= large {
		prepared.Do(func() {
			preferHugePages(make([]byte, min(size/4*3, most)))
			runtime.GC()
		})
	}
}
