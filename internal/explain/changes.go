package explain

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

// A Change is the replacement or the deletion of one resource.
type Change struct {
	URN                  snapshot.URN
	Action               preview.Action
	HoldsData, Protected bool
	// Retained is set if the old object stays in the cloud.
	Retained bool
	// HasSuccessor is set if a new object takes its place: by a replacement, or under another URN.
	HasSuccessor bool
	// Position is where the program declares the resource, as Pulumi records that, or "".
	Position string
}

// listChanges goes by the steps, and not by the causes' trees: those may be cut short. Data comes first.
func (t *tracer) listChanges() []Change {
	var changes []Change
	isRenamed := map[snapshot.URN]bool{}
	for _, cause := range t.causes {
		isRenamed[cause.URN] = isRenamed[cause.URN] || cause.RenamedTo() != ""
		for _, affected := range cause.Affected {
			isRenamed[affected.URN] = isRenamed[affected.URN] || cause.RenamedTo() != ""
		}
	}
	add := func(urn snapshot.URN, action preview.Action, old *snapshot.Resource, isProtected bool) {
		changes = append(changes, Change{
			URN: urn, Action: action, HoldsData: t.holdsData(urn), Protected: isProtected,
			Retained: old.RetainOnDelete, Position: old.Entry.Get("sourcePosition").Text(),
			HasSuccessor: action != preview.Delete || isRenamed[urn],
		})
	}
	for _, step := range t.Steps {
		if isListed(step) {
			// A program that gives up the protection in the same update is no less of a risk.
			add(step.URN, step.Action, t.stored(step), t.isProtected(step) || t.stored(step).Protect)
			if step.Action == preview.Delete {
				changes[len(changes)-1].Retained = t.isRetained(step)
			}
		}
	}
	// These have no step of their own: what an earlier update has left, and what goes with a replacement.
	for _, cause := range t.causes {
		switch {
		case cause.leftovers != nil:
			isProtected := slices.ContainsFunc(cause.leftovers, func(r *snapshot.Resource) bool { return r.Protect })
			add(cause.URN, preview.Delete, cause.leftovers[0], isProtected)
		case cause.origin != nil && cause.Action == preview.Delete && t.Step(cause.URN) != cause.origin:
			add(cause.URN, preview.Delete, t.stored(cause.origin), cause.Protected)
		}
	}
	putFirst(changes, func(c Change) bool { return c.Protected })
	putFirst(changes, func(c Change) bool { return c.HoldsData })
	return changes
}
