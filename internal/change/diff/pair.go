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
	oldOf, newOf  partners
}

// partners maps the paired entries of one state to those of the other.
type partners map[*snapshot.Resource]*snapshot.Resource

// pairUp pairs the entries of two states. Each pass takes only what the passes before it left unpaired, and they
// go from the strongest sign to the weakest: the URN first, then the cloud object, then what else survives a rename.
// A rename is accepted only if just one entry on each side shows the sign.
func pairUp(before, after *snapshot.Snapshot) *pairs {
	p := &pairs{before: before, after: after, oldOf: partners{}, newOf: partners{}}
	p.match(inOrder, func(r *snapshot.Resource) string { return role(r) + string(r.URN) + "\x00" + r.ID })
	p.match(inOrder, func(r *snapshot.Resource) string {
		if r.Delete { // delete copies with different IDs are different objects
			return ""
		}
		return role(r) + string(r.URN)
	})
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
	p.match(ifUnique, componentKey)
	return p
}

// componentKey is the same for a component before and after it moves to another parent or stack.
func componentKey(r *snapshot.Resource) string {
	if r.URN.IsRoot() {
		return snapshot.RootType
	}
	if r.ID != "" || r.Custom || r.URN == "" {
		return ""
	}
	return role(r) + r.Type + "\x00" + r.Parts.Name
}

func (p *pairs) add(old, r *snapshot.Resource) {
	p.newOf[old] = r
	p.oldOf[r] = old
}

// role tells live entries, delete copies and pending operations apart.
func role(r *snapshot.Resource) string { return r.Operation + strconv.FormatBool(r.Delete) + "\x00" }

// Renames maps the old URN of each live entry that was renamed to its new one.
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

func newSide(s *snapshot.Snapshot, paired partners, least identity.Verdict) side {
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
			p.add(old.Entry, o.Entry)
		}
	}
}

// matchWithoutObject pairs providers, random values and the like by their ID and one more sign,
// which is "" for an entry that lacks it.
func (p *pairs) matchWithoutObject(sign func(*snapshot.Resource) string) {
	p.match(ifUnique, func(r *snapshot.Resource) string {
		if r.ID == "" || identity.Traceable(r) {
			return ""
		}
		if text := sign(r); text != "" {
			return role(r) + r.ID + "\x00" + text
		}
		return ""
	})
}

// A tieRule says what match does where several entries of one state have the same key.
type tieRule int

const (
	inOrder  tieRule = iota // pair the first with the first, and so on
	ifUnique                // pair none of them
)

// match pairs the unpaired entries that have the same key; "" is no key.
func (p *pairs) match(rule tieRule, key func(*snapshot.Resource) string) {
	newsByKey := groupUnpaired(p.after.All, p.oldOf, key)
	for k, olds := range groupUnpaired(p.before.All, p.newOf, key) {
		news := newsByKey[k]
		if rule == ifUnique && (len(olds) != 1 || len(news) != 1) {
			continue
		}
		for i := range min(len(olds), len(news)) {
			p.add(olds[i], news[i])
		}
	}
}

func groupUnpaired(
	entries []*snapshot.Resource, paired partners, key func(*snapshot.Resource) string,
) map[string][]*snapshot.Resource {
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

// matchParents pairs components, which have no ID, through their children. Children come after parents.
func (p *pairs) matchParents() {
	for _, r := range slices.Backward(p.after.Resources) {
		old := p.oldOf[r]
		if old == nil {
			continue
		}
		was, is := p.before.Live(old.Parent), p.after.Live(r.Parent)
		if !isUnpairedComponent(was, p.newOf) || !isUnpairedComponent(is, p.oldOf) {
			continue
		}
		if was.Type == is.Type || was.URN.Name() == is.URN.Name() {
			p.add(was, is)
		}
	}
}

func isUnpairedComponent(r *snapshot.Resource, paired partners) bool {
	return r != nil && !r.Custom && paired[r] == nil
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
