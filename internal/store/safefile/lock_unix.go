//go:build unix

package safefile

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

// lock waits until no other stack-doctor is replacing a file beside path. The directory is what is locked: the
// file itself is swapped for another, and a lock file would be left behind. The system frees the lock of a process
// that dies. Where a directory cannot be locked, as on NFS, the precondition alone guards the write.
func lock(path string) (unlock func(), err error) {
	directory, err := os.Open(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	for errors.Is(syscall.Flock(int(directory.Fd()), syscall.LOCK_EX), syscall.EINTR) {
		continue
	}
	return func() { _ = directory.Close() }, nil
}

func canWriteIn(directory string) error {
	const writeAndSearch = 0o3
	return syscall.Access(directory, writeAndSearch)
}
