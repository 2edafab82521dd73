package guard

import (
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/identity"
	"github.com/stack-doctor/stack-doctor/internal/snapshot"
)

// checkOwners refuses a result in which two live, managed entries newly share an object.
func checkOwners(before, after *snapshot.Snapshot) error {
	pairs := identity.Shared(identity.Contested(after))
	if len(pairs) == 0 {
		return nil
	}
	owned := map[int]*identity.Object{} // by Origin
	for _, o := range identity.Contested(before) {
		if o.Entry.Origin >= 0 && !o.Entry.Delete {
			owned[o.Entry.Origin] = o
		}
	}
	sharedBefore := func(a, b *identity.Object) bool {
		return a != nil && b != nil && identity.Compare(a, b) == identity.Same
	}
	for _, pair := range pairs {
		a, b := pair.Earlier.Entry, pair.Later.Entry
		if !sharedBefore(owned[a.Origin], owned[b.Origin]) {
			return fmt.Errorf("refusing the result: %s and %s would manage one cloud object, "+
				"and deleting either would delete it", a.URN, b.URN)
		}
	}
	return nil
}
