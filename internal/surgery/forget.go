package surgery

import (
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/words"
)

var forget = Verb{
	Name:    "forget",
	Summary: "remove resources from the state, and leave their objects in the cloud",
	Help: "It lists each cloud ID that it abandons. To pick one of several entries with a URN, add --id or --pending-delete. " +
		"If the program still has a forgotten resource, the next update creates it again.",
	Example: "--provider old-cluster --include-dependents",
	options: func(op *Operation) []Option {
		return []Option{
			{Name: "include-protected", Usage: "forget protected resources too", Flag: &op.includeProtected},
			{Name: "include-dependents", Usage: "also forget all that depends on the selection, children included", Flag: &op.includeDependents},
		}
	},
	apply: applyForget,
}

func applyForget(x *run) error {
	gone, dependents := x.withDependents()
	if len(dependents) > 0 && !x.includeDependents {
		return fmt.Errorf("the selection has %s: %s. --include-dependents forgets them too",
			words.Count(len(dependents), "dependent"), someURNs(dependents))
	}
	protected := slices.DeleteFunc(slices.Concat(x.selected, dependents), func(r *snapshot.Resource) bool { return !r.Protect })
	if len(protected) > 0 && !x.includeProtected {
		return fmt.Errorf("protected: %s. --include-protected forgets them all the same", someURNs(protected))
	}
	type object struct{ typ, id, provider string }
	tracked := map[object]bool{}
	for _, r := range x.State.Resources {
		if !gone[r] && r.IsManaged() {
			tracked[object{r.Type, r.ID, r.Provider}] = true
		}
	}
	var edits []snapshot.Edit
	reorder := false
	for _, r := range x.State.Resources {
		if !gone[r] {
			continue
		}
		edits = append(edits, snapshot.Remove(r))
		if r.IsManaged() && r.ID != "" && !r.PendingReplacement && !tracked[object{r.Type, r.ID, r.Provider}] {
			x.notef("Abandoned in the cloud: %s %s", r.Type, x.mask.ID(r))
		}
		// What linked to this entry now relies on a later one with its URN.
		reorder = reorder || slices.ContainsFunc(x.State.Dependents(r), func(d snapshot.Dependent) bool { return !gone[d.Resource] })
	}
	if reorder {
		edits = append(edits, snapshot.Sort())
	}
	return x.edit(edits...)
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
