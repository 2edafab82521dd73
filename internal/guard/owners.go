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
	for _, pair := range pairs {
		a, b := pair.Earlier.Entry, pair.Later.Entry
		if owned[a.Origin] == nil || owned[b.Origin] == nil || identity.Compare(owned[a.Origin], owned[b.Origin]) != identity.Same {
			return fmt.Errorf("refusing the result: %s and %s would manage one cloud object, and deleting either would delete it",
				a.URN, b.URN)
		}
	}
	return nil
}
