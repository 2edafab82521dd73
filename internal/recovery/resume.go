package recovery

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/text/pending"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// The steps themselves take evidence out of the backend: an import discards pending operations, and any write
// overwrites the .bak. So a run in the middle of the steps also reads the file that the earlier ones have made.

// prepared is the kind of that file.
const prepared store.CopyKind = "prepared"

// preparedFile returns the newest file that the steps of an earlier run have made for this stack's name, or "".
func (p *planner) preparedFile() string {
	return suggest.LastUsedName(store.FileName(p.place.Stack)+ownEnding, ".json")
}

// isSameStack reports whether two states are of one life of a stack, and not only of stacks with one name.
func isSameStack(a, b *snapshot.Snapshot) bool {
	if a.Root() == nil || b.Root() == nil {
		return false
	}
	return a.Root().URN == b.Root().URN && property.Equal(a.Root().Entry.Get("created"), b.Root().Entry.Get("created"))
}

// resume looks for steps of an earlier run that are still to be taken, where the stack holds the draft.
func (p *planner) resume() {
	d, path := &p.draft, p.preparedFile()
	if path == "" || len(d.state.Pending) > 0 {
		return
	}
	earlier, err := readState(path)
	if err != nil || !isSameStack(earlier, d.state) {
		return
	}
	isUnfinished := func(op *snapshot.Resource) bool {
		entry := pending.AdoptedAs(d.state, op)
		return entry != nil && !property.Equal(entry.Inputs.Value, op.Inputs.Value)
	}
	// An import keeps the time of a state. The refresh that ends the steps sets it.
	if !d.state.WrittenAt().Equal(earlier.WrittenAt()) && !slices.ContainsFunc(earlier.Pending, isUnfinished) {
		return
	}
	d.isResumed = true
	if len(earlier.Pending) > 0 {
		d.records, d.recordsFile = earlier.Pending, path
	}
	p.notef("An earlier recovery has made %s, and no update has run since. "+
		"If you have not taken all of the steps that it printed, go on with those.", path)
}
