// Package buffer allocates the memory that holds a whole state.
package buffer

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
