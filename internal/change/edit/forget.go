package edit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var forget = Verb{
	Name:    "forget",
	Summary: "remove resources from the state, and leave their objects in the cloud",
	Help: "It lists each cloud ID that it abandons. " +
		"To pick one of several entries with a URN, add --id, --pending-delete or --entry. " +
		"If the program still has a forgotten resource, the next update creates it again.",
	Example: "--provider old-cluster --include-dependents",
	options: func(op *Operation) []Option {
		return []Option{
			{Name: "include-protected", Usage: "forget protected resources too", Flag: &op.includeProtected},
			{Name: "include-dependents", Usage: "also forget all that depends on the selection, children included", Flag: &op.includeDependents},
			{
				Name: "keep-dependents", Usage: "keep what depends on the selection, and move or drop its links",
				Flag: &op.keepDependents,
			},
		}
	},
	apply: applyForget,
}

func applyForget(x *run) error {
	gone, dependents := x.withDependents()
	if x.keepDependents {
		for _, r := range dependents {
			delete(gone, r)
		}
		dependents = nil
	}
	if len(dependents) > 0 && !x.includeDependents {
		return fmt.Errorf("the selection has %s: %s. "+
			"--include-dependents forgets them too, and --keep-dependents keeps them",
			words.Count(len(dependents), "dependent"), someURNs(dependents))
	}
	protected := slices.DeleteFunc(slices.Concat(x.selected, dependents), func(r *snapshot.Resource) bool { return !r.Protect })
	if len(protected) > 0 && !x.includeProtected {
		return fmt.Errorf("protected: %s. --include-protected forgets them all the same", someURNs(protected))
	}
	heirs := heirsOf(x.State, gone)
	var edits []snapshot.Edit
	reorder := false
	for _, r := range x.State.Resources {
		if !gone[r] {
			continue
		}
		edits = append(edits, snapshot.Remove(r))
		if heir := heirs[r]; heir != nil {
			edits = append(edits, x.passOnSafeguards(r, heir)...)
		} else if r.IsManaged() && r.ID != "" && !r.PendingReplacement {
			x.notef("Abandoned in the cloud: %s %s", r.Type, x.mask.ID(r))
		}
		// What linked to this entry now relies on a later one with its URN.
		reorder = reorder || slices.ContainsFunc(x.State.Dependents(r), func(d snapshot.Dependent) bool { return !gone[d.Resource] })
	}
	if x.keepDependents {
		relinked, err := x.relinkDependents(gone, heirs)
		if err != nil {
			return err
		}
		edits = append(edits, relinked...)
	}
	if reorder {
		edits = append(edits, snapshot.Sort())
	}
	return x.edit(edits...)
}

// heirsOf maps each entry that goes to one that stays and manages the same object, a live one if there is any.
func heirsOf(s *snapshot.Snapshot, gone map[*snapshot.Resource]bool) map[*snapshot.Resource]*snapshot.Resource {
	objects := identity.NewReader(s)
	live, deleted := identity.NewIndex(identity.Same), identity.NewIndex(identity.Same)
	for _, r := range s.Resources {
		switch {
		case gone[r] || !r.IsManaged():
		case r.Delete:
			deleted.Add(objects.Object(r))
		default:
			live.Add(objects.Object(r))
		}
	}
	heirs := map[*snapshot.Resource]*snapshot.Resource{}
	for r := range gone {
		if !r.IsManaged() {
			continue
		}
		o := objects.Object(r)
		if heir := cmp.Or(live.Find(o), deleted.Find(o)); heir != nil {
			heirs[r] = heir.Entry
		}
	}
	return heirs
}

// passOnSafeguards keeps an object as safe from deletion as its two live entries together made it.
func (x *run) passOnSafeguards(r, heir *snapshot.Resource) []snapshot.Edit {
	if r.Delete || heir.Delete {
		return nil
	}
	var edits []snapshot.Edit
	for _, flag := range snapshot.MissingSafeguards(heir, r) {
		x.notef("%s manages the same object, and takes over %s. "+
			"Set it in the program too, or the next update clears it.", heir.Parts.Name, flag)
		edits = append(edits, snapshot.Set(heir, property.Keys(flag), "true"))
	}
	return edits
}

// withDependents returns the selection together with all that cannot stay without it, and the latter alone.
func (x *run) withDependents() (gone map[*snapshot.Resource]bool, dependents []*snapshot.Resource) {
	s := x.State
	type tally struct{ entries, live int }
	// Links name a URN, or a provider's URN and ID, so they hold while another entry has that.
	left := map[string]*tally{}
	keys := func(r *snapshot.Resource) []string {
		if r.IsProvider() {
			return []string{string(r.URN), r.Reference()}
		}
		return []string{string(r.URN)}
	}
	count := func(r *snapshot.Resource, by int) {
		for _, key := range keys(r) {
			if left[key] == nil {
				left[key] = &tally{}
			}
			if left[key].entries += by; !r.Delete {
				left[key].live += by
			}
		}
	}
	for _, r := range s.Resources {
		count(r, 1)
	}
	gone = map[*snapshot.Resource]bool{}
	for _, r := range x.selected {
		gone[r] = true
	}
	for queue := slices.Clone(x.selected); len(queue) > 0; queue = queue[1:] {
		r := queue[0]
		count(r, -1)
		for i, key := range keys(r) {
			asProvider := i == 1
			target := s.First(r.URN)
			if asProvider {
				target = s.Provider(key)
			}
			// A delete copy is no support for live resources: the next update takes it away.
			if target == nil || left[key].entries > 0 && (r.Delete || left[key].live > 0) {
				continue
			}
			for _, d := range s.Dependents(target) {
				if !gone[d.Resource] && (d.Link.Kind == snapshot.ProviderLink) == asProvider {
					gone[d.Resource] = true
					queue, dependents = append(queue, d.Resource), append(dependents, d.Resource)
				}
			}
		}
	}
	return gone, dependents
}

func someURNs(resources []*snapshot.Resource) string {
	urns := make([]string, len(resources))
	for i, r := range resources {
		urns[i] = string(r.URN)
	}
	return words.Plain(words.Some(urns, 5))
}
