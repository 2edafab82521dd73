package commit

import (
	"os"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/diff"
	"github.com/stack-doctor/stack-doctor/internal/property"
	"github.com/stack-doctor/stack-doctor/internal/safefile"
	"github.com/stack-doctor/stack-doctor/internal/snapshot"
)

// EditedFrom reports whether a file was edited in several steps, of which one began with the digest base and
// another with the digest held. The import that the last edit printed then expects a state that the stack never
// had, although it holds nothing newer than the file.
//
// The steps are the file's backups. One counts if it is of the same update as the file, and was made since the last
// backup that starts with stackBackups: after an import and its undo, the stack holds an earlier step on purpose.
func EditedFrom(path string, file *snapshot.Snapshot, stackBackups, base, held string) bool {
	if path == "" {
		return false
	}
	var lastImport time.Time
	for _, backup := range safefile.Backups(stackBackups) {
		if saved := savedAt(backup); saved.After(lastImport) {
			lastImport = saved
		}
	}
	steps := map[string]bool{}
	for _, backup := range safefile.Backups(path) {
		if !savedAt(backup).After(lastImport) {
			continue
		}
		if step := readState(backup); step != nil && sameUpdate(step, file) {
			steps[diff.Digest(step)] = true
		}
	}
	return steps[base] && steps[held]
}

func savedAt(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func readState(path string) *snapshot.Snapshot {
	data, err := safefile.Read(path)
	if err != nil {
		return nil
	}
	s, _ := snapshot.Parse(data) // what is not a state is no step
	return s
}

func sameUpdate(a, b *snapshot.Snapshot) bool {
	return property.Equal(a.Section("manifest").Get("time"), b.Section("manifest").Get("time"))
}
