package guard

import (
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/parallel"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
)

// checkOwners refuses a result in which two live, managed entries newly share an object.
func checkOwners(before, after *snapshot.Snapshot) error {
	if !touchesObjects(before, after) {
		return nil
	}
	pairs := identity.Shared(identity.Contested(after))
	owners := map[int]*snapshot.Resource{} // by Origin
	for _, r := range before.Resources {
		if r.Origin >= 0 && !r.Delete && identity.Owns(r) {
			owners[r.Origin] = r
		}
	}
	reader := identity.NewReader(before)
	sharedBefore := func(a, b *snapshot.Resource) bool {
		return a != nil && b != nil && identity.Compare(reader.Object(a), reader.Object(b)) == identity.Same
	}
	for _, pair := range pairs {
		a, b := pair.Earlier.Entry, pair.Later.Entry
		if !sharedBefore(owners[a.Origin], owners[b.Origin]) {
			return twoOwners(pair)
		}
	}
	return nil
}

// touchesObjects is false for edits that cannot make a new pair, as most repairs only set inputs.
func touchesObjects(before, after *snapshot.Snapshot) bool {
	if len(before.Resources) != len(after.Resources) {
		return true
	}
	isTouched := func(r *snapshot.Resource) bool {
		old := before.Resources[r.Index]
		return old.Origin != r.Origin || !identity.Unchanged(old, r)
	}
	const perPart = 1000
	return slices.Contains(parallel.Parts(after.Resources, perPart, func(part []*snapshot.Resource) bool {
		return slices.ContainsFunc(part, isTouched)
	}), true)
}

// CheckImportedOwners is the same rule for a state that no edit ties to the current one.
// Entries are then known by their URNs.
func CheckImportedOwners(current, imported *snapshot.Snapshot) error {
	sharing := map[snapshot.URN]bool{}
	for _, pair := range identity.Shared(identity.Contested(current)) {
		sharing[pair.Earlier.Entry.URN] = true
		sharing[pair.Later.Entry.URN] = true
	}
	for _, pair := range identity.Shared(identity.Contested(imported)) {
		if !sharing[pair.Earlier.Entry.URN] || !sharing[pair.Later.Entry.URN] {
			return twoOwners(pair)
		}
	}
	return nil
}

func twoOwners(pair identity.Pair) error {
	return fmt.Errorf("%s and %s would manage one cloud object, and deleting either would delete it",
		pair.Earlier.Entry.URN, pair.Later.Entry.URN)
}
