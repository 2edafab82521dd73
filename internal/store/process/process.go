// Package process tells whether the process that holds a stack's lock has ended.
package process

import (
	"errors"
	"os"
	"syscall"
)

// HasEnded reports whether a process is one of this machine's, and is known to be gone.
func HasEnded(host string, pid int) bool {
	if here, err := os.Hostname(); err != nil || here != host || pid <= 0 {
		return false
	}
	p, err := os.FindProcess(pid)
	if err != nil {
		return false // on Windows this may also be for want of a permission
	}
	defer func() { _ = p.Release() }()
	return errors.Is(p.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
