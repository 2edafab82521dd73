package edit

import (
	"errors"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A renameBatch gathers a run of a migration's renames, to rewrite the state once for all of them. It only takes a
// step that cannot tell the difference: one that goes by names which no other in the batch takes away or gives.
// Any other step, and any that would be refused, is left to run by itself.
type renameBatch struct {
	state   *snapshot.Snapshot
	newURNs map[snapshot.URN]snapshot.URN
	names   map[string]bool // the old and the new ones

	// These are read for the first rename.
	mentions    map[snapshot.URN]int // how many resources hold each URN
	taken       map[snapshot.URN]bool
	isAmbiguous bool
}

func newRenameBatch(s *snapshot.Snapshot) *renameBatch {
	return &renameBatch{state: s, newURNs: map[snapshot.URN]snapshot.URN{}, names: map[string]bool{}}
}

// take reports whether the step is dealt with. If so, it has added the step's notes to total.
func (b *renameBatch) take(s step, total *Outcome, matches *Matches) bool {
	action, isRename := s.operation.action.(*rename)
	if !isRename || len(s.preconditions) > 0 || !b.isIndependent(&s.operation.Selector, action.to.text()) {
		return false
	}
	selected, err := s.operation.Selector.Select(b.state)
	// A step that matches nothing gets suggestions from the state as the steps before it have left it.
	if errors.Is(err, ErrNoMatch) && !matches.searches(s) {
		total.noteUnmatched(s)
		return true
	}
	if err != nil {
		return false
	}
	from, to, err := action.plan(&run{selected: selected})
	if err != nil || !b.add(from, to.URN()) {
		return false
	}
	matches.record(s, nil)
	total.noteChanged(s, words.Count(b.mentions[from], "resource"))
	if len(b.newURNs) == 1 {
		first := Outcome{State: b.state}
		first.warnOfCiphertext()
		total.continueWith(first)
	}
	return true
}

func (b *renameBatch) isIndependent(sel *Selector, newName string) bool {
	names := sel.logicalNames()
	goesByOthers := len(sel.Under)+len(sel.Providers)+len(sel.Entries)+len(sel.TwinsOf) > 0
	isInBatch := func(name string) bool { return b.names[name] }
	return len(names) > 0 && !goesByOthers && !isInBatch(newName) && !slices.ContainsFunc(names, isInBatch)
}

// add records a rename, unless its URN is taken or the state cannot be edited.
func (b *renameBatch) add(from, to snapshot.URN) bool {
	if b.mentions == nil {
		b.readState()
	}
	if b.taken[to] || b.isAmbiguous {
		return false
	}
	b.newURNs[from], b.names[from.Name()], b.names[to.Name()] = to, true, true
	return true
}

func (b *renameBatch) readState() {
	b.mentions, b.taken = map[snapshot.URN]int{}, map[snapshot.URN]bool{}
	b.isAmbiguous = b.state.IsAmbiguous() || slices.ContainsFunc(b.state.All, (*snapshot.Resource).IsAmbiguous)
	for _, r := range b.state.All {
		b.taken[r.URN] = true
	}
	for _, r := range b.state.Resources {
		for urn := range r.Mentions() {
			b.mentions[urn]++
		}
	}
}

// result returns the state with the renames made.
func (b *renameBatch) result() (*snapshot.Snapshot, error) {
	if len(b.newURNs) == 0 {
		return b.state, nil
	}
	return b.state.Renamed(snapshot.RenameBy(b.newURNs))
}
