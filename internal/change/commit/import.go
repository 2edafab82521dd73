package commit

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/store"
)

// The refusals of an import that the user can overrule.
var (
	ErrNewerWork  = errors.New("the stack may hold newer work than the file")
	ErrUncompared = errors.New("what the stack holds can neither be compared with the file nor backed up")
)

// An OtherStackError refuses a state that belongs somewhere else. Pulumi itself never compares projects.
type OtherStackError struct{ State, Stack store.Place }

func (e *OtherStackError) Error() string {
	return fmt.Sprintf("the file is the state of %s, and this stack is %s", e.State, e.Stack)
}

// An Import is a whole state that is to take the place of a live stack's.
type Import struct {
	State *snapshot.Snapshot
	// Held is what the stack holds, and Current the same once parsed. Over a checkpoint that Pulumi cannot load,
	// Current is nil if that is beyond reading, and Held is nil too if it is out of reach.
	Held    []byte
	Current *snapshot.Snapshot
	// Unloadable says that Pulumi cannot load the checkpoint, so that the import is needed whatever that holds.
	Unloadable bool
	// Previous is the write before a checkpoint that is beyond reading, if that is whole.
	Previous *snapshot.Snapshot
	// Place is what the stack's name says of it.
	Place store.Place
	// Expected says that State was made from what the stack holds, so that no difference is newer work.
	// Unexpected says that it was made from something else. Neither is set if that is not known.
	Expected, Unexpected bool
	DiscardNewer         bool
}

// Differences are how a file differs from the stack that it would replace.
type Differences struct {
	// Diff leads from the stack to the file. It is nil if the stack cannot be read.
	Diff *diff.Diff
	// NewerSecrets are resources of the stack whose secrets may have changed since the file was made.
	NewerSecrets []*snapshot.Resource
	// Lacking are the objects that the file lacks and the stack's previous write has, if only that can be read.
	Lacking []*snapshot.Resource
}

// Compare returns how a file differs from a stack, which may be nil.
func Compare(current, file *snapshot.Snapshot) Differences {
	if current == nil {
		return Differences{}
	}
	return Differences{Diff: diff.Stored(current, file), NewerSecrets: diff.NewerSecrets(current, file)}
}

// lackingObjects leaves out all other differences: the previous write is mostly from the middle of an update.
func lackingObjects(previous, file *snapshot.Snapshot) (lacking []*snapshot.Resource) {
	for _, change := range diff.Stored(previous, file).Changes {
		old := change.Old
		if old != nil && old.IsManaged() && !old.Delete && (change.New == nil || change.New.ID != old.ID) {
			lacking = append(lacking, old)
		}
	}
	return lacking
}

// Any reports whether something is known or likely to differ.
func (d Differences) Any() bool {
	return d.Diff != nil && !d.Diff.Empty() || len(d.NewerSecrets)+len(d.Lacking) > 0
}

// PlanImport is Plan for a whole state. An error says that it is another stack's.
func PlanImport(in Import, to store.Store, policy Policy) (*Change, Differences, error) {
	if err := in.checkPlace(); err != nil {
		return nil, Differences{}, err
	}
	differences := Compare(in.Current, in.State)
	if in.Current == nil && in.Previous != nil {
		differences.Lacking = lackingObjects(in.Previous, in.State)
	}
	c := &Change{
		Before: in.Current, After: in.State, Findings: guard.Scan(in.State, policy.Evidence),
		store: to, policy: policy, held: in.Held, mayEmpty: in.Current == nil && in.Expected,
	}
	c.needed = in.Unloadable || guard.Refused(c.After, c.Findings) || !in.isDone(differences)
	c.Refusal = c.planLive()
	// Pending operations have a waiver of their own, which is of no use while the import is refused anyway.
	if c.needed && (c.Refusal == nil || errors.Is(c.Refusal, ErrPending)) {
		c.Refusal = cmp.Or(in.checkOwners(), in.checkNewerWork(differences), c.Refusal)
	}
	return c, differences, nil
}

func (in Import) checkPlace() error {
	stack := in.Place
	if stack.Project == "" && in.Current != nil { // a legacy backend has no projects
		stack.Project = in.Current.Project
	}
	if state := store.PlaceOf(in.State); state.Other(stack) {
		return &OtherStackError{State: state, Stack: stack}
	}
	return nil
}

// isDone reports whether the stack is known to hold the state already, in a form that Pulumi accepts.
// Differences leave out the order and the manifest, and cannot look into secrets.
func (in Import) isDone(differences Differences) bool {
	if in.Current == nil || in.Current.Checkpoint || len(in.State.Resources) == 0 {
		return false
	}
	if differences.Any() || differences.Diff.Opaque > 0 || len(in.Current.Pending) != len(in.State.Pending) {
		return false
	}
	// No evidence is needed: it bears only on generated names, for which Pulumi refuses no state.
	return !guard.Refused(in.Current, guard.Scan(in.Current, doctor.Options{}))
}

// checkOwners lets an expected state through: an undo has to bring back what was there, faults and all.
// Nor does it stand in the way of a stack that has nothing else.
func (in Import) checkOwners() error {
	if in.Expected || in.Current == nil || len(in.Current.Resources) == 0 {
		return nil
	}
	return guard.CheckImportedOwners(in.Current, in.State)
}

func (in Import) checkNewerWork(differences Differences) error {
	switch {
	case in.DiscardNewer || in.Expected:
		return nil
	case in.Held == nil:
		return ErrUncompared
	case in.Current != nil && len(in.Current.Resources) == 0 && !in.Unexpected: // nothing shows a destroy but that
		return nil
	case differences.Any():
		return ErrNewerWork
	}
	return nil
}
