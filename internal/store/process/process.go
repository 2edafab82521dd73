// Package process tells whether the process that holds a stack's lock has ended.
package process

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"syscall"
)

// A Status is what this machine knows of a process.
type Status int

// The statuses.
const (
	Unknown Status = iota // as of any process of another machine
	Running               // a process has the number, though that may have been given out again
	Ended
)

// StatusOf looks for a process of a host.
func StatusOf(host string, pid int) Status {
	if here, err := os.Hostname(); err != nil || here != host || pid <= 0 {
		return Unknown
	}
	p, err := os.FindProcess(pid)
	if err != nil {
		return Unknown // on Windows this may also be for want of a permission
	}
	defer func() { _ = p.Release() }()
	if errors.Is(p.Signal(syscall.Signal(0)), os.ErrProcessDone) || isZombie(pid) {
		return Ended
	}
	return Running
}

// HasEnded reports whether a process is one of this machine's, and is known to be gone.
func HasEnded(host string, pid int) bool { return StatusOf(host, pid) == Ended }

// isZombie recognises a killed process that no parent has waited for. In a container without an init, none ever does.
func isZombie(pid int) bool {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // only Linux has it
	return bytes.Contains(status, []byte("\nState:\tZ"))
}
