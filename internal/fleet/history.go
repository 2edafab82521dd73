package fleet

import (
	"cmp"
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
	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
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
	Err          error

	Introduced []doctor.Finding // warnings and errors that the checkpoint before did not have
	Resolved   int
	Dropped    []string // URNs that the checkpoint before had, other than those of resources that were renamed
	// Before is the path of that earlier checkpoint.
	Before string
	// Lacking are the dropped URNs that the stack still lacks, and Damaged those that still have an error from this update.
	Lacking, Damaged []string

	existed map[string]bool // of the URNs with a new error, those that the checkpoint before had
	// accounted are the URNs that need no restore: they were renamed, or their object is in the current state.
	accounted []string
}

// A History is a stack's updates, oldest first.
type History struct {
	Stack   string // as `pulumi --stack` takes it
	Updates []*Update
	// Healthy is the last checkpoint that has resources and no error, or nil.
	Healthy *Update
}

// ReadHistory walks the history of a stack in a DIY backend. Only three states are in memory at a time:
// the current one, and those before and after an update.
func (sc Scanner) ReadHistory(ctx context.Context, dir, name string) (*History, error) {
	root := store.BackendRoot(dir)
	if root == "" {
		return nil, fmt.Errorf("%s is not a DIY backend: it has no .pulumi/stacks or stacks directory", dir)
	}
	files, _ := currentStates(root)
	stack, err := findStack(files, name)
	if err != nil {
		return nil, err
	}
	h := &History{Stack: stack, Updates: listUpdates(filepath.Join(root, "history", stack))}
	if strings.Contains(stack, "/") {
		h.Stack = "organization/" + stack
	}
	// An import or a state command changes the state without an entry in the history.
	h.Updates = append(h.Updates, &Update{Path: files[stack], Kind: "current"})

	current, _ := readState(files[stack]) // its own turn below reports a failure
	var last checkpoint
	for i, update := range h.Updates {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if next, err := sc.examine(update, last, current); err != nil {
			update.Err = err
		} else if last = next; update.Errors == 0 && update.Resources > 0 {
			h.Healthy = update
		}
		if sc.Progress != nil {
			sc.Progress(i+1, len(h.Updates))
		}
	}
	h.markOutstanding(last)
	return h, nil
}

func findStack(files map[string]string, name string) (string, error) {
	wanted := strings.TrimPrefix(name, "organization/")
	stacks := slices.Sorted(maps.Keys(files))
	matches := slices.DeleteFunc(slices.Clone(stacks), func(stack string) bool { return stack != wanted && !strings.HasSuffix(stack, "/"+wanted) })
	switch len(matches) {
	case 0:
		return "", fmt.Errorf("the backend has no stack %q; it has %s", name, cmp.Or(words.Some(stacks, 10), "none"))
	case 1:
		return matches[0], nil
	}
	return "", fmt.Errorf("%q could be %s; give the project too", name, words.Some(matches, 10))
}

func listUpdates(dir string) []*Update {
	entries, _ := os.ReadDir(dir) // a stack that was only imported has no history
	var updates []*Update
	for _, entry := range entries {
		prefix, isCheckpoint := strings.CutSuffix(store.Stem(entry.Name()), ".checkpoint")
		nanoseconds, err := strconv.ParseInt(prefix[strings.LastIndexByte(prefix, '-')+1:], 10, 64)
		if !isCheckpoint || err != nil {
			continue
		}
		update := &Update{Path: filepath.Join(dir, entry.Name()), Kind: "unknown", Time: time.Unix(0, nanoseconds).UTC()}
		for _, suffix := range store.StateSuffixes {
			update.readSummary(filepath.Join(dir, prefix+".history"+suffix))
		}
		updates = append(updates, update)
	}
	slices.SortStableFunc(updates, func(a, b *Update) int { return a.Time.Compare(b.Time) })
	return updates
}

// readSummary takes what the update's summary says, if it is there. The checkpoint is what counts.
func (u *Update) readSummary(path string) {
	data, err := safefile.Read(path)
	if err != nil {
		return
	}
	var summary struct {
		Kind, Result string
		Environment  map[string]string
	}
	if text, err := jsonscan.Decode(data); err == nil && json.Unmarshal(jsonscan.Bytes(text), &summary) == nil {
		u.Kind, u.Result, u.Version = summary.Kind, summary.Result, summary.Environment["pulumi.version"]
	}
}

type findingKey struct{ check, urn, path string }

// A checkpoint is what is remembered of one state to compare the next with.
type checkpoint struct {
	path     string
	state    *snapshot.Snapshot
	urns     []string
	findings map[findingKey]doctor.Severity
}

func readState(path string) (*snapshot.Snapshot, error) {
	data, err := safefile.Read(path)
	if err != nil {
		return nil, err
	}
	return snapshot.Parse(data)
}

// examine fills in what an update did. current is the stack's present state, or nil if that cannot be read.
func (sc Scanner) examine(u *Update, before checkpoint, current *snapshot.Snapshot) (checkpoint, error) {
	s, err := readState(u.Path)
	if err != nil {
		return before, err
	}
	u.Before, u.Resources = before.path, len(s.Resources)
	u.Version = cmp.Or(u.Version, strings.Clone(s.Section("manifest").Get("version").Text()))
	if info, err := os.Stat(u.Path); err == nil && u.Time.IsZero() {
		u.Time = info.ModTime().UTC()
	}
	now := checkpoint{path: u.Path, state: s, findings: map[findingKey]doctor.Severity{}}
	for _, r := range s.Resources {
		if !r.Delete && !r.IsDefaultProvider() {
			now.urns = append(now.urns, strings.Clone(string(r.URN)))
		}
	}
	u.findDropped(before, s, current)
	findings, _ := sc.Config.Apply(append(guard.Scan(s, sc.Options(s)), Source{Path: u.Path}.Misplaced(s)...))
	detach(findings)
	introduced := map[string]bool{}
	for _, f := range findings {
		if f.Severity == doctor.Error {
			u.Errors++
		}
		if key := (findingKey{f.Check, f.URN, f.Path}); f.Severity > doctor.Note {
			if now.findings[key] = f.Severity; before.findings[key] < f.Severity {
				u.Introduced, introduced[f.URN] = append(u.Introduced, f), true
			}
		}
	}
	u.existed = map[string]bool{}
	for _, urn := range before.urns {
		if introduced[urn] {
			u.existed[urn] = true
		}
	}
	for key := range before.findings {
		if now.findings[key] == 0 {
			u.Resolved++
		}
	}
	return now, nil
}

// findDropped sorts the URNs that are gone after an update into those that were renamed and those that were dropped.
func (u *Update) findDropped(before checkpoint, after, current *snapshot.Snapshot) {
	stays := func(urn string) bool { return after.Live(snapshot.URN(urn)) != nil }
	gone := slices.DeleteFunc(slices.Clone(before.urns), stays)
	if len(gone) == 0 {
		return
	}
	renames := diff.Renames(before.state, after)
	for _, urn := range gone {
		if _, renamed := renames[snapshot.URN(urn)]; renamed {
			u.accounted = append(u.accounted, urn)
		} else {
			u.Dropped = append(u.Dropped, urn)
		}
	}
	if len(u.Dropped) == 0 || current == nil {
		return
	}
	trail := identity.NewTrail(before.state, current)
	for _, urn := range u.Dropped {
		if holder, _ := trail.Holder(before.state.Live(snapshot.URN(urn))); holder != nil {
			u.accounted = append(u.accounted, urn)
		}
	}
}

// markOutstanding works out what of each update's harm is still there. The latest update to do it gets the blame.
func (h *History) markOutstanding(current checkpoint) {
	settled := map[string]bool{}
	for _, urn := range current.urns {
		settled[urn] = true
	}
	for _, u := range slices.Backward(h.Updates) {
		for _, urn := range u.accounted {
			settled[urn] = true
		}
		for _, urn := range u.Dropped {
			if !settled[urn] {
				settled[urn], u.Lacking = true, append(u.Lacking, urn)
			}
		}
		for _, f := range u.Introduced {
			key := findingKey{f.Check, f.URN, f.Path}
			if current.findings[key] == doctor.Error && u.existed[f.URN] {
				u.Damaged = append(u.Damaged, f.URN)
			}
			delete(current.findings, key)
		}
		slices.Sort(u.Damaged)
		u.Damaged = slices.Compact(u.Damaged)
	}
}
