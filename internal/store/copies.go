package store

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A CopyKind says when a backend makes a copy of a checkpoint.
type CopyKind string

// The kinds.
const (
	PreviousWrite CopyKind = "bak"      // before each write, over the last such copy
	HistoryCopy   CopyKind = "history"  // after each update, with its summary
	BackupCopy    CopyKind = "backup"   // after each update
	RetainedCopy  CopyKind = "retained" // at each write, with PULUMI_DIY_BACKEND_RETAIN_CHECKPOINTS
	OtherVariant  CopyKind = "variant"  // a checkpoint under another compression, which Pulumi no longer reads
)

// A Copy is an earlier state of a stack.
type Copy struct {
	Kind CopyKind
	Path string
	// Time is in the file's name. Where it is not, it is that of the file, which copying a backend may have changed.
	Time time.Time
}

// IsDated reports whether the copy's time is from its name.
func (c Copy) IsDated() bool {
	return c.Kind == HistoryCopy || c.Kind == BackupCopy || c.Kind == RetainedCopy
}

// PreviousWriteEnding follows the checkpoint's name in that of a PreviousWrite.
const PreviousWriteEnding = ".bak"

var (
	historyName = regexp.MustCompile(`-(\d+)\.checkpoint\.json(?:\.gz|\.zst)?$`)
	backupName  = regexp.MustCompile(`\.(\d+)\.json(?:\.gz|\.zst)?$`)
)

// Copies returns all the stack's copies, oldest first.
func (s Stored) Copies() []Copy {
	if !s.InReach() {
		return nil
	}
	copies := slices.Concat(datedCopies(s.in("backups"), backupName, BackupCopy), s.History(), s.copiesBeside())
	slices.SortStableFunc(copies, oldestFirst)
	return copies
}

func oldestFirst(a, b Copy) int { return a.Time.Compare(b.Time) }

// History returns the copy that each update has left, oldest first.
func (s Stored) History() []Copy { return datedCopies(s.in("history"), historyName, HistoryCopy) }

// Summaries returns the paths that the summary of a history copy's update can have.
func (c Copy) Summaries() []string {
	stem := strings.TrimSuffix(Stem(c.Path), ".checkpoint") + ".history"
	paths := make([]string, len(StateSuffixes))
	for i, suffix := range StateSuffixes {
		paths[i] = stem + suffix
	}
	return paths
}

func datedCopies(dir string, name *regexp.Regexp, kind CopyKind) []Copy {
	entries, _ := os.ReadDir(dir) // a stack that was only imported has none
	var copies []Copy
	for _, entry := range entries {
		if match := name.FindStringSubmatch(entry.Name()); match != nil {
			copies = append(copies, Copy{kind, filepath.Join(dir, entry.Name()), timeOf(match[1])})
		}
	}
	slices.SortStableFunc(copies, oldestFirst)
	return copies
}

func timeOf(nanoseconds string) time.Time {
	n, _ := strconv.ParseInt(nanoseconds, 10, 64) // too many digits give the latest time
	return time.Unix(0, n).UTC()
}

func (s Stored) copiesBeside() []Copy {
	dir, current := filepath.Dir(s.in("stacks")), s.Checkpoint()
	entries, _ := os.ReadDir(dir) // it goes with the last stack of its project
	var copies []Copy
	for _, entry := range entries {
		path, match := filepath.Join(dir, entry.Name()), copyEndings.FindStringSubmatch(entry.Name())
		switch {
		case match == nil || match[1] != s.Stack || path == current:
		case match[2] == "":
			copies = append(copies, Copy{OtherVariant, path, ModifiedAt(path)})
		case match[2] == PreviousWriteEnding:
			copies = append(copies, Copy{PreviousWrite, path, ModifiedAt(path)})
		default:
			copies = append(copies, Copy{RetainedCopy, path, timeOf(match[2][1:])})
		}
	}
	return copies
}
