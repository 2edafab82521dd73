package safefile

import (
	"os"

	"golang.org/x/sys/unix"
)

// writeDirect hands the whole blocks of large data straight to the disk, and returns how many bytes that took.
// They must get there anyway, and a copy in the page cache costs more than the disk does.
//
// It reports no error: the caller writes what is left in the usual way, and so meets any that is real.
func writeDirect(file *os.File, data []byte) int {
	const large, block = 16 << 20, 4096
	if len(data) < large {
		return 0
	}
	if _, err := unix.FcntlInt(file.Fd(), unix.F_SETFL, unix.O_DIRECT); err != nil {
		return 0
	}
	defer func() { _, _ = unix.FcntlInt(file.Fd(), unix.F_SETFL, 0) }()
	written, _ := file.Write(data[:len(data)-len(data)%block])
	return written
}
