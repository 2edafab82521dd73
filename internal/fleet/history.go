package fleet

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// An Update is one entry of a stack's history, with what it did to the state's health.
type Update struct {
	Path         string // of the checkpoint
	Kind, Result string // Kind is "current" for the stack's present state
	Time         time.Time
	Version      string // of the CLI
	Resources    int
	Errors       int
	Err          error // why the checkpoint could not be read

	// Before is the path of the last readable checkpoint before this one.
	Before     string
	Introduced []doctor.Finding // warnings and errors that Before did not have
	Resolved   int              // how many of Before's are gone
	Dropped    []string         // URNs that Before had, other than those of resources that were renamed
	// Lacking are the dropped URNs that the stack still lacks.
	Lacking []string
	// Damaged are the URNs that Before had, and that still have an error from this update.
	Damaged []string

	// existed holds those URNs of Introduced that Before had.
	existed map[string]bool
	// needNoRestore are URNs that are gone, but were renamed or whose object is in the current state.
	needNoRestore []string
}

// A History is a stack's updates, oldest first. The last is the current state.
type History struct {
	Stack   string // as `pulumi --stack` takes it
	Updates []*Update
	// Healthy is the last checkpoint that has resources and no error, or nil.
	Healthy *Update
}

// ReadHistory walks the history of a stack in a DIY backend.
//
// It scans the checkpoints oldest first, and compares each with the one before. Then it goes back through the updates
// to find which of their damage the stack still has. Only three states are in memory at a time: the current one, and
// those before and after an update.
func (sc Scanner) ReadHistory(ctx context.Context, dir, name string) (*History, error) {
	root := store.BackendRoot(dir)
	if root == "" {
		return nil, fmt.Errorf("%s is not a DIY backend: it has no .pulumi/stacks or stacks directory", dir)
	}
	files, _ := currentStates(root)
	stack, err := findStack(slices.Sorted(maps.Keys(files)), name)
	if err != nil {
		return nil, err
	}
	h := &History{Stack: fullName(stack), Updates: listUpdates(filepath.Join(root, "history", stack))}
	// An import or a state command changes the state without an entry in the history.
	h.Updates = append(h.Updates, &Update{Path: files[stack], Kind: "current"})

	current, _ := readState(files[stack]) // a failure is reported by the last turn of the loop
	var last checkpoint
	for i, update := range h.Updates {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		last, update.Err = sc.examine(update, last, current)
		if update.isHealthy() {
			h.Healthy = update
		}
		sc.reportProgress(i+1, len(h.Updates))
	}
	h.markOutstanding(last)
	return h, nil
}

func (u *Update) isHealthy() bool { return u.Err == nil && u.Errors == 0 && u.Resources > 0 }

// findStack returns the one stack that a name stands for, with or without its project.
func findStack(stacks []string, name string) (string, error) {
	const mostListed = 10
	wanted := strings.TrimPrefix(name, store.DIYPrefix)
	var matches []string
	for _, stack := range stacks {
		if stack == wanted || strings.HasSuffix(stack, "/"+wanted) {
			matches = append(matches, stack)
		}
	}
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return "", fmt.Errorf("%q could be %s; give the project too", name, words.Some(matches, mostListed))
	case len(stacks) == 0:
		return "", fmt.Errorf("the backend has no stack %q; it has none", name)
	}
	return "", fmt.Errorf("the backend has no stack %q; it has %s", name, words.Some(stacks, mostListed))
}

// listUpdates returns the updates in a stack's history directory, oldest first. Each is a pair of files,
// STACK-NANOSECONDS.checkpoint.json and STACK-NANOSECONDS.history.json, which may be compressed.
func listUpdates(dir string) []*Update {
	entries, _ := os.ReadDir(dir) // a stack that was only imported has no history
	var updates []*Update
	for _, entry := range entries {
		prefix, isCheckpoint := strings.CutSuffix(store.Stem(entry.Name()), ".checkpoint")
		nanoseconds, err := strconv.ParseInt(prefix[strings.LastIndexByte(prefix, '-')+1:], 10, 64)
		if !isCheckpoint || err != nil {
			continue
		}
		update := &Update{Path: filepath.Join(dir, entry.Name()), Kind: "unknown"}
		update.Time = time.Unix(0, nanoseconds).UTC()
		for _, suffix := range store.StateSuffixes {
			update.readSummary(filepath.Join(dir, prefix+".history"+suffix))
		}
		updates = append(updates, update)
	}
	slices.SortStableFunc(updates, func(a, b *Update) int { return a.Time.Compare(b.Time) })
	return updates
}

// readSummary takes the kind, result and version from an update's summary. A missing or broken one is passed over:
// only the checkpoint is needed.
func (u *Update) readSummary(path string) {
	data, err := safefile.Read(path)
	if err != nil {
		return
	}
	text, err := jsonscan.Decode(data)
	if err != nil {
		return
	}
	var summary struct {
		Kind, Result string
		Environment  map[string]string
	}
	if err := json.Unmarshal(jsonscan.Bytes(text), &summary); err != nil {
		return
	}
	u.Kind, u.Result, u.Version = summary.Kind, summary.Result, summary.Environment["pulumi.version"]
}
