package fleet

import (
	"github.com/stack-doctor/stack-doctor/internal/change/commit"
	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/repair"
	"github.com/stack-doctor/stack-doctor/state"
)

// An ImportFile is a state that is to be imported into a stack.
type ImportFile struct {
	State *snapshot.Snapshot
	// Path is empty for standard input.
	Path string
	// Base is the digest of the state that the file was made from, if the user gave one.
	Base string
}

// MadeFrom reports whether the file is known to have been made from held, the stack's current state. If so, no
// difference between the two is newer work. held is nil if the stack cannot be read: then the base must be the
// digest of the very bytes that recover has looked at.
//
// With a base, the stack must have that digest, or that of another step in the editing of the file. Without one, the
// file must be exactly what the safe fixes make of the stack's state.
func (f ImportFile) MadeFrom(held *snapshot.Snapshot, stack *store.Stack, evidence Evidence) bool {
	if held == nil {
		broken, isInReach := stack.Broken()
		return isInReach && f.Base == diff.DigestOfBytes(broken, stack.Previous())
	}
	if f.Base == "" {
		return f.isRepairOf(held, evidence)
	}
	digest := diff.Digest(held)
	return f.Base == digest || commit.EditedFrom(f.Path, f.State, stack.BackupStem(), f.Base, digest)
}

func (f ImportFile) isRepairOf(damaged *snapshot.Snapshot, evidence Evidence) bool {
	result, err := repair.Fix((*state.State)(damaged.Handle()), repair.Options{Evidence: evidence.Options(damaged)})
	return err == nil && diff.Digest(snapshot.Of(result.State)) == diff.Digest(f.State)
}
