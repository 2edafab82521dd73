package diff

import (
	"slices"
	"strconv"

	"github.com/stack-doctor/stack-doctor/internal/identity"
	"github.com/stack-doctor/stack-doctor/internal/snapshot"
)

// pairs says which entry of one state is which of the other.
type pairs struct {
	before, after *snapshot.Snapshot
	oldOf, newOf  map[*snapshot.Resource]*snapshot.Resource
}

func pairUp(before, after *snapshot.Snapshot) *pairs {
	p := &pairs{before, after, map[*snapshot.Resource]*snapshot.Resource{}, map[*snapshot.Resource]*snapshot.Resource{}}
	role := func(r *snapshot.Resource) string { return r.Operation + strconv.FormatBool(r.Delete) + "\x00" }
	p.match(false, func(r *snapshot.Resource) string { return role(r) + string(r.URN) + "\x00" + r.ID })
	p.match(false, func(r *snapshot.Resource) string {
		if r.Delete { // delete copies with different IDs are different objects
			return ""
		}
		return role(r) + string(r.URN)
	})
	// What is left may have been renamed. That takes a witness that only one entry on each side has.
	p.match(true, func(r *snapshot.Resource) string {
		if !identity.Owns(r) && !r.IsProvider() || r.ID == "" {
			return ""
		}
		return role(r) + r.Type + "\x00" + r.ID + "\x00" + identity.Scope(r)
	})
	p.match(true, func(r *snapshot.Resource) string {
		if r.ID == "" {
			return ""
		}
		return role(r) + r.Parts.Name + "\x00" + r.ID + "\x00" + identity.Scope(r)
	})
	p.matchParents()
	p.match(true, func(r *snapshot.Resource) string {
		if r.URN.IsRoot() {
			return snapshot.RootType
		}
		if r.ID == "" && (r.Custom || r.URN == "") {
			return ""
		}
		if r.ID == "" {
			return role(r) + r.Type + "\x00" + r.Parts.Name
		}
		return role(r) + r.Type + "\x00" + r.ID + "\x00" + r.Outputs.Canonical()
	})
	return p
}

// match pairs the unpaired entries that have the same key; "" is no key.
func (p *pairs) match(uniquely bool, key func(*snapshot.Resource) string) {
	group := func(entries []*snapshot.Resource, paired map[*snapshot.Resource]*snapshot.Resource) map[string][]*snapshot.Resource {
		groups := map[string][]*snapshot.Resource{}
		for _, r := range entries {
			if paired[r] == nil {
				k := key(r)
				groups[k] = append(groups[k], r)
			}
		}
		delete(groups, "")
		return groups
	}
	news := group(p.after.All, p.oldOf)
	for k, olds := range group(p.before.All, p.newOf) {
		if uniquely && (len(olds) != 1 || len(news[k]) != 1) {
			continue
		}
		for i := range min(len(olds), len(news[k])) {
			p.newOf[olds[i]], p.oldOf[news[k][i]] = news[k][i], olds[i]
		}
	}
}

// matchParents pairs components, which have no ID, through their children. Children come after parents.
func (p *pairs) matchParents() {
	for _, r := range slices.Backward(p.after.Resources) {
		old := p.oldOf[r]
		if old == nil {
			continue
		}
		was, is := p.before.Live(old.Parent), p.after.Live(r.Parent)
		if was != nil && is != nil && !was.Custom && !is.Custom && p.newOf[was] == nil && p.oldOf[is] == nil &&
			(was.Type == is.Type || was.URN.Name() == is.URN.Name()) {
			p.newOf[was], p.oldOf[is] = is, was
		}
	}
}

// followRenames returns the old state with the new URNs, so that a link that only follows a rename is no change.
func (p *pairs) followRenames(before *snapshot.Snapshot) *snapshot.Snapshot {
	renamed := map[snapshot.URN]snapshot.URN{}
	for _, old := range before.All {
		if r := p.newOf[old]; r != nil && r.URN != old.URN {
			renamed[old.URN] = r.URN
		}
	}
	if len(renamed) == 0 {
		return before
	}
	followed, err := before.Renamed(snapshot.RenameBy(renamed))
	if err != nil { // a state that cannot be edited can still be compared, with more noise
		return before
	}
	return followed
}
