package edit

import (
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
)

// A relinker keeps the dependents of forgotten entries in the state. Their URNs stay, so the program finds them.
type relinker struct {
	state *snapshot.Snapshot
	gone  map[*snapshot.Resource]bool
	heirs map[*snapshot.Resource]*snapshot.Resource
	// staying has an entry for each URN that stays, a live one if there is any.
	staying map[snapshot.URN]*snapshot.Resource
	// references are those of the providers that stay.
	references map[string]bool
	settings   identity.Settings
	// needs holds all that an heir links to, directly or not, and the heir itself.
	needs map[*snapshot.Resource]map[snapshot.URN]bool
}

// relinkDependents moves each link to a forgotten entry to that entry's heir. Without one, a child moves
// to its nearest ancestor that stays, and any other link is dropped.
func (x *run) relinkDependents(
	gone map[*snapshot.Resource]bool, heirs map[*snapshot.Resource]*snapshot.Resource,
) ([]snapshot.Edit, error) {
	l := newRelinker(x.State, gone, heirs)
	var edits []snapshot.Edit
	var relinked []*snapshot.Resource
	for _, r := range x.State.Resources {
		if gone[r] {
			continue
		}
		mended, err := l.mendLinks(r)
		if err != nil {
			return nil, err
		}
		if len(mended) > 0 {
			edits = append(edits, mended...)
			relinked = append(relinked, r)
		}
	}
	if len(relinked) > 0 {
		x.notef("These stay in the state, and no longer link to the forgotten resources: %s", someURNs(relinked))
	}
	return edits, nil
}

func newRelinker(
	s *snapshot.Snapshot, gone map[*snapshot.Resource]bool, heirs map[*snapshot.Resource]*snapshot.Resource,
) *relinker {
	l := &relinker{
		state: s, gone: gone, heirs: heirs,
		staying:    map[snapshot.URN]*snapshot.Resource{},
		references: map[string]bool{},
		needs:      map[*snapshot.Resource]map[snapshot.URN]bool{},
	}
	for _, r := range s.Resources {
		if gone[r] {
			continue
		}
		if other := l.staying[r.URN]; other == nil || other.Delete {
			l.staying[r.URN] = r
		}
		if r.IsProvider() {
			l.references[r.Reference()] = true
		}
	}
	return l
}

// mendLinks returns an edit for each link of r that would break.
func (l *relinker) mendLinks(r *snapshot.Resource) ([]snapshot.Edit, error) {
	var edits []snapshot.Edit
	for i := range r.Links {
		link := &r.Links[i]
		if !l.breaks(r, link) {
			continue
		}
		edit, err := l.mend(r, link)
		if err != nil {
			return nil, err
		}
		edits = append(edits, edit)
	}
	return edits, nil
}

// breaks reports whether the link holds now, and would not hold afterwards.
func (l *relinker) breaks(r *snapshot.Resource, link *snapshot.Link) bool {
	if link.Target == nil || !link.Kind.Verified() {
		return false
	}
	if link.Kind == snapshot.ProviderLink {
		return !l.references[r.Provider]
	}
	left := l.staying[link.URN]
	if left == nil {
		return true
	}
	// A delete copy is no support for a live resource: the next update takes it away.
	return left.Delete && !r.Delete && l.gone[l.state.Live(link.URN)]
}

func (l *relinker) mend(r *snapshot.Resource, link *snapshot.Link) (snapshot.Edit, error) {
	if link.Kind == snapshot.ProviderLink {
		successor := l.staying[link.URN]
		if successor == nil || successor.Delete || !l.settings.Equal(successor, link.Target) {
			return snapshot.Edit{}, fmt.Errorf("%s cannot stay without its provider; "+
				"give it another with `edit provider` first", r.URN)
		}
		return snapshot.SetText(r, property.Keys("provider"), successor.Reference()), nil
	}
	if heir := l.heirs[l.state.Live(link.URN)]; heir != nil && !heir.Delete && !l.needsOf(heir)[r.URN] {
		return snapshot.SetText(r, link.Path(), string(heir.URN)), nil
	}
	if link.Kind == snapshot.ParentLink {
		if ancestor := l.stayingAncestor(link.Target); ancestor != "" {
			return snapshot.SetText(r, link.Path(), string(ancestor)), nil
		}
	}
	return snapshot.Unset(r, link.Path()), nil
}

// stayingAncestor returns the nearest ancestor of r that stays, or "".
func (l *relinker) stayingAncestor(r *snapshot.Resource) snapshot.URN {
	for range l.state.Resources { // a damaged state may have a cycle of parents
		if r == nil {
			break
		}
		if l.staying[r.Parent] != nil {
			return r.Parent
		}
		r = l.state.First(r.Parent)
	}
	return ""
}

// needsOf returns the URNs that must not link to an heir, as that would close a cycle.
func (l *relinker) needsOf(heir *snapshot.Resource) map[snapshot.URN]bool {
	if l.needs[heir] != nil {
		return l.needs[heir]
	}
	needs := map[snapshot.URN]bool{heir.URN: true}
	for queue := []*snapshot.Resource{heir}; len(queue) > 0; queue = queue[1:] {
		for _, link := range queue[0].Links {
			if link.Kind.Verified() && link.Target != nil && !needs[link.URN] {
				needs[link.URN] = true
				queue = append(queue, link.Target)
			}
		}
	}
	l.needs[heir] = needs
	return needs
}
