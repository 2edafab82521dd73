package buffer

import (
	"os"
	"syscall"
	"unsafe"
)

// preferHugePages saves most of the page faults, which otherwise cost more than reading the file does.
func preferHugePages(memory []byte) {
	// The advice must start at a page. This is the distance to the next one.
	aligned := -uintptr(unsafe.Pointer(unsafe.SliceData(memory))) % uintptr(os.Getpagesize())
	_ = syscall.Madvise(memory[aligned:], syscall.MADV_HUGEPAGE) // it is only advice
}
