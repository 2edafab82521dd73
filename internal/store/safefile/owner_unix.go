//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters under sudo, which would otherwise hand the user's file to root.
func keepOwner(file *os.File, like fs.FileInfo) {
	if stat, ok := like.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid)) // only root may give a file away
	}
}
