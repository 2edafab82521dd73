//go:build unix

package pulumi

import (
	"os/exec"
	"syscall"
)

// detach keeps the terminal's Ctrl-C from reaching pulumi, so that stack-doctor decides what may be stopped.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
