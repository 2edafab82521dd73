package pulumi

import (
	"os/exec"
	"syscall"
)

// detach keeps the console's Ctrl-C from reaching pulumi, so that stack-doctor decides what may be stopped.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
