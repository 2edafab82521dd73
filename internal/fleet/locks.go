package fleet

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// staleLockAge is longer than nearly any update.
const staleLockAge = time.Hour

// A lock is the file by which a DIY backend marks an update in progress.
type lock struct {
	PID                int
	Username, Hostname string
	Timestamp          time.Time
}

// staleLocks returns a finding for each lock of a stack that is older than an update would be.
func staleLocks(root, stack string, now time.Time) []doctor.Finding {
	dir := filepath.Join(root, "locks", fullName(stack))
	entries, _ := os.ReadDir(dir) // most stacks have none
	var findings []doctor.Finding
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !strings.HasSuffix(entry.Name(), ".json") {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		// A lock that cannot be read still locks, and is as old as its file.
		held := lock{Timestamp: info.ModTime()}
		if data, err := safefile.Read(path); err == nil {
			_ = json.Unmarshal(data, &held)
		}
		if now.Sub(held.Timestamp) > staleLockAge {
			findings = append(findings, held.finding(path))
		}
	}
	return findings
}

func (l lock) finding(path string) doctor.Finding {
	f := config.NewFinding(checkid.LockStale, fmt.Sprintf("locked since %s by %s@%s, process %d (%s)",
		l.Timestamp.UTC().Format(time.RFC3339), l.Username, l.Hostname, l.PID, path))
	suggest.SetSteps(&f, suggest.Pulumi("cancel"))
	return f
}
