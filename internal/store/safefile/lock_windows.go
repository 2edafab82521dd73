package safefile

import (
	"fmt"
	"syscall"
)

// lock refuses while another stack-doctor is replacing the file. It holds a file that nobody else may open,
// and that the system deletes when it is closed or the process dies.
func lock(path string) (unlock func(), err error) {
	const deleteOnClose = 0x04000000
	name, err := syscall.UTF16PtrFromString(path + ".lock")
	if err != nil {
		return nil, err
	}
	handle, err := syscall.CreateFile(name, syscall.GENERIC_WRITE, 0, nil, syscall.OPEN_ALWAYS, deleteOnClose, 0)
	if err != nil {
		return nil, fmt.Errorf("another stack-doctor may be writing it: %w", err)
	}
	return func() { _ = syscall.CloseHandle(handle) }, nil
}

// canWriteIn has no answer short of trying, since access lists decide.
func canWriteIn(string) error { return nil }
