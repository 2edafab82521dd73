package commit

import (
	"os"
	"slices"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
)

// A file may be edited in several steps before it is imported, or between them. Each step prints an import that
// expects the step before. The file's backups are the record of those steps, and the stack's backups, whose paths
// start with stackBackups, are the record of the imports.

// EditedFrom reports whether the stack holds nothing newer than a file, because its digest, held, is that of one
// step on the way to the file, and base is that of another. A step before base does not count if something has been
// imported since: after an import and its undo, the stack holds an earlier step on purpose.
func EditedFrom(path string, file *snapshot.Snapshot, stackBackups, base, held string) bool {
	if path == "" {
		return false
	}
	steps := map[string]time.Time{}
	for _, backup := range safefile.Backups(path) {
		if step := readState(backup); step != nil && sameUpdate(step, file) {
			if digest, saved := diff.Digest(step), savedAt(backup); saved.After(steps[digest]) {
				steps[digest] = saved
			}
		}
	}
	if steps[base].IsZero() {
		return false
	}
	return steps[held].After(steps[base]) || steps[held].After(lastImport(stackBackups))
}

// MarkStep gives a backup the time of the file that was made from it, by which IsUnimportedResult knows that file.
func MarkStep(backup, result string) {
	_ = os.Chtimes(backup, time.Time{}, savedAt(result)) // without the mark, the result passes for an export
}

// IsUnimportedResult reports whether a file is the result of an earlier step that the stack has not been given.
// An undo cannot start from such a file.
func IsUnimportedResult(path, stackBackups string) bool {
	written := savedAt(path)
	isItsBackup := func(backup string) bool { return savedAt(backup).Equal(written) }
	return slices.ContainsFunc(safefile.Backups(path), isItsBackup) && !lastImport(stackBackups).After(written)
}

func lastImport(stackBackups string) (last time.Time) {
	for _, backup := range safefile.Backups(stackBackups) {
		if saved := savedAt(backup); saved.After(last) {
			last = saved
		}
	}
	return last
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
