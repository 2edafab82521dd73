package doctor

import (
	"slices"
	"sync"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
)

// A scan is what all checks share. Each function works out its answer once, on demand, and is safe for concurrent use.
type scan struct {
	*snapshot.Snapshot
	mask *mask.Masker

	names       func() []*autoname.Name
	lostParents func() map[snapshot.URN]*lostParent
	// contested returns the objects that more than one entry may stand for.
	contested func() []*identity.Object
	// liveOwners maps each delete copy whose deletion would delete a live object to that object's entry.
	liveOwners       func() map[*snapshot.Resource]*snapshot.Resource
	secrets          func() secretCount
	hasUnreadableURN func() bool
	knots            func() []int
}

func newScan(parsed *snapshot.Snapshot, options Options) *scan {
	hints := autoname.Hints{Autonamed: options.Autonamed, Regenerated: options.Regenerated}
	s := &scan{Snapshot: parsed, mask: mask.New(parsed)}
	s.names = sync.OnceValue(func() []*autoname.Name { return autoname.Find(parsed, hints) })
	s.lostParents = sync.OnceValue(s.findLostParents)
	s.contested = sync.OnceValue(func() []*identity.Object { return identity.Contested(parsed) })
	s.liveOwners = sync.OnceValue(s.findLiveOwners)
	s.secrets = sync.OnceValue(s.countSecrets)
	s.hasUnreadableURN = sync.OnceValue(func() bool { return slices.ContainsFunc(parsed.Resources, isURNUnreadable) })
	s.knots = sync.OnceValue(parsed.Knots)
	return s
}

func isURNUnreadable(r *snapshot.Resource) bool {
	isAtURN := func(fault snapshot.Fault) bool { return fault.Path.String() == "urn" }
	return !r.URN.Valid() || slices.ContainsFunc(r.Faults, isAtURN)
}
