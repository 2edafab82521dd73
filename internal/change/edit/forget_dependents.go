package edit

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// dependentsOf returns the entries that cannot stay once the selected ones are gone.
//
// A link names a URN, or a provider's URN and ID, and several entries may answer to that name. So it counts the entries
// for each name and takes the selected ones away, one by one. When a name loses its support, all that links to it
// joins the queue.
func dependentsOf(s *snapshot.Snapshot, selected []*snapshot.Resource) []*snapshot.Resource {
	left := entryCounts{}
	for _, r := range s.Resources {
		left.add(string(r.URN), r)
		if r.IsProvider() {
			left.add(r.Reference(), r)
		}
	}
	gone := setOf(selected)
	queue := slices.Clone(selected)
	enqueueDependents := func(target *snapshot.Resource, byProviderLink bool) {
		if target == nil {
			return
		}
		for _, d := range s.Dependents(target) {
			isProviderLink := d.Link.Kind == snapshot.ProviderLink
			if !gone[d.Resource] && isProviderLink == byProviderLink {
				gone[d.Resource] = true
				queue = append(queue, d.Resource)
			}
		}
	}
	for i := 0; i < len(queue); i++ {
		r := queue[i]
		supported := left.remove(string(r.URN), r)
		if !supported {
			enqueueDependents(s.First(r.URN), false)
		}
		if !r.IsProvider() {
			continue
		}
		supported = left.remove(r.Reference(), r)
		if !supported {
			enqueueDependents(s.Provider(r.Reference()), true)
		}
	}
	return queue[len(selected):]
}

// entryCounts holds how many entries answer to each URN and provider reference.
type entryCounts map[string]struct{ all, live int }

func (c entryCounts) add(name string, r *snapshot.Resource) {
	count := c[name]
	count.all++
	if !r.Delete {
		count.live++
	}
	c[name] = count
}

// remove takes r away, and reports whether another entry supports the links to the name in its place.
// A delete copy cannot stand in for a live entry, as the next update takes it away.
func (c entryCounts) remove(name string, r *snapshot.Resource) (supported bool) {
	count := c[name]
	count.all--
	if !r.Delete {
		count.live--
	}
	c[name] = count
	if r.Delete {
		return count.all > 0
	}
	return count.live > 0
}

func setOf(resources []*snapshot.Resource) map[*snapshot.Resource]bool {
	set := make(map[*snapshot.Resource]bool, len(resources))
	for _, r := range resources {
		set[r] = true
	}
	return set
}
