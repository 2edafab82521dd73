package diff

import (
	"slices"
	"strconv"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
)

// pairs says which entry of one state is which of the other.
type pairs struct {
	before, after *snapshot.Snapshot
	oldOf, newOf  map[*snapshot.Resource]*snapshot.Resource
}

func pairUp(before, after *snapshot.Snapshot) *pairs {
	p := &pairs{before, after, map[*snapshot.Resource]*snapshot.Resource{}, map[*snapshot.Resource]*snapshot.Resource{}}
	p.match(false, func(r *snapshot.Resource) string { return role(r) + string(r.URN) + "\x00" + r.ID })
	p.match(false, func(r *snapshot.Resource) string {
		if r.Delete { // delete copies with different IDs are different objects
			return ""
		}
		return role(r) + string(r.URN)
	})
	// What is left may have been renamed. That takes a witness that only one entry on each side has.
	p.matchObjects(identity.Same)
	p.matchObjects(identity.Unsure)
	p.matchWithoutObject(func(r *snapshot.Resource) string { return r.Parts.Name })
	p.matchWithoutObject(func(r *snapshot.Resource) string {
		if r.IsProvider() {
			return r.Type
		}
		return r.Type + r.Outputs.Canonical()
	})
	p.matchWithoutObject(func(r *snapshot.Resource) string { return r.Entry.Get("created").Text() })
	p.matchParents()
	p.match(true, func(r *snapshot.Resource) string {
		if r.URN.IsRoot() {
			return snapshot.RootType
		}
		if r.ID != "" || r.Custom || r.URN == "" {
			return ""
		}
		return role(r) + r.Type + "\x00" + r.Parts.Name
	})
	return p
}

// role tells live entries, delete copies and pending operations apart.
func role(r *snapshot.Resource) string { return r.Operation + strconv.FormatBool(r.Delete) + "\x00" }

// Renames maps the URN of each live entry of before that has another in after to that one.
func Renames(before, after *snapshot.Snapshot) map[snapshot.URN]snapshot.URN {
	renames := map[snapshot.URN]snapshot.URN{}
	for old, r := range pairUp(before, after).newOf {
		if !old.Delete && old.Operation == "" && old.URN != r.URN {
			renames[old.URN] = r.URN
		}
	}
	return renames
}

// A side holds the unpaired entries of one state that have a cloud object.
type side struct {
	objects []*identity.Object
	byRole  map[string]*identity.Index
}

func newSide(s *snapshot.Snapshot, paired map[*snapshot.Resource]*snapshot.Resource, least identity.Verdict) side {
	unpaired, reader := side{byRole: map[string]*identity.Index{}}, identity.NewReader(s)
	for _, r := range s.All {
		if paired[r] != nil || !identity.Traceable(r) {
			continue
		}
		if unpaired.byRole[role(r)] == nil {
			unpaired.byRole[role(r)] = identity.NewIndex(least)
		}
		o := reader.Object(r)
		unpaired.byRole[role(r)].Add(o)
		unpaired.objects = append(unpaired.objects, o)
	}
	return unpaired
}

// onlyMatch returns the object that matches o, or nil if none or several do.
func (s side) onlyMatch(o *identity.Object) *identity.Object {
	index := s.byRole[role(o.Entry)]
	if index == nil {
		return nil
	}
	var only *identity.Object
	for match := range index.Matches(o) {
		if only != nil {
			return nil
		}
		only = match
	}
	return only
}

// matchObjects pairs the unpaired entries that match each other and no third.
func (p *pairs) matchObjects(least identity.Verdict) {
	olds, news := newSide(p.before, p.newOf, least), newSide(p.after, p.oldOf, least)
	for _, old := range olds.objects {
		if o := news.onlyMatch(old); o != nil && olds.onlyMatch(o) == old {
			p.newOf[old.Entry], p.oldOf[o.Entry] = o.Entry, old.Entry
		}
	}
}

// matchWithoutObject pairs providers, random values and the like by their ID and one more witness; "" is none.
func (p *pairs) matchWithoutObject(witness func(*snapshot.Resource) string) {
	p.match(true, func(r *snapshot.Resource) string {
		if r.ID == "" || identity.Traceable(r) {
			return ""
		}
		if text := witness(r); text != "" {
			return role(r) + r.ID + "\x00" + text
		}
		return ""
	})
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
