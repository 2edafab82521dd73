package store

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/store/process"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
)

// A Lock is the file by which a DIY backend marks an update in progress. It never expires.
type Lock struct {
	Path               string `json:"-"`
	PID                int
	Username, Hostname string
	Timestamp          time.Time
}

// Locks returns the stack's locks. Pulumi takes any file in their folder for one, even if it cannot read it.
func (s Stored) Locks() []Lock {
	if !s.InReach() {
		return nil
	}
	dir := filepath.Join(s.Root, "locks", s.DIYName())
	entries, _ := os.ReadDir(dir) // most stacks have none
	var locks []Lock
	for _, entry := range entries {
		if entry.IsDir() || strings.HasSuffix(entry.Name(), sidecarEnding) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		lock := Lock{Path: path, Timestamp: ModifiedAt(path)}
		if data, err := safefile.Read(path); err == nil {
			_ = json.Unmarshal(data, &lock)
		}
		locks = append(locks, lock)
	}
	return locks
}

// Holder returns what this machine knows of the process that holds the lock.
func (l Lock) Holder() process.Status { return process.StatusOf(l.Hostname, l.PID) }

// String says since when the stack is locked, and by whom.
func (l Lock) String() string {
	holder := fmt.Sprintf("%s@%s, process %d", l.Username, l.Hostname, l.PID)
	if l.Hostname == "" && l.PID == 0 {
		holder = "a process that the lock does not name"
	}
	return fmt.Sprintf("locked since %s by %s", l.Timestamp.UTC().Format(time.RFC3339), holder)
}
