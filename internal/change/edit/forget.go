package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var forgetVerb = Verb{
	Name:    "forget",
	Summary: "remove resources from the state, and leave their objects in the cloud",
	Help: "It lists the ID of each cloud object that Pulumi will no longer manage. " +
		"To pick one of several entries with the same URN, add --id, --pending-delete or --entry. " +
		"If the program still has a forgotten resource, the next update creates it again.",
	Example:   "--provider old-cluster --include-dependents",
	newAction: func() action { return &forget{} },
}

type forget struct {
	includeProtected  bool
	includeDependents bool
	keepDependents    bool
}

func (a *forget) options() []Option {
	return []Option{
		{Name: "include-protected", Usage: "forget protected resources too", Flag: &a.includeProtected},
		{
			Name: "include-dependents", Usage: "also forget all that depends on the selection, children included",
			Flag: &a.includeDependents,
		},
		{
			Name: "keep-dependents", Usage: "keep what depends on the selection, and move or drop its links",
			Flag: &a.keepDependents,
		},
	}
}

func (a *forget) validate() error {
	if a.includeDependents && a.keepDependents {
		return errors.New("give --include-dependents or --keep-dependents, not both")
	}
	return nil
}

func (a *forget) apply(x *run) error {
	forgotten, err := a.choose(x)
	if err != nil {
		return err
	}
	gone := setOf(forgotten)
	heirs := heirsOf(x.State, gone)
	var edits []snapshot.Edit
	for _, r := range x.State.Resources {
		if !gone[r] {
			continue
		}
		edits = append(edits, snapshot.Remove(r))
		if heir := heirs[r]; heir != nil {
			edits = append(edits, x.passOnSafeguards(r, heir)...)
		} else if hasObject(r) {
			x.notef("Abandoned in the cloud: %s %s", r.Type, x.mask.ID(r))
		}
	}
	if a.keepDependents {
		relinked, err := x.relinkDependents(gone, heirs)
		if err != nil {
			return err
		}
		edits = append(edits, relinked...)
	}
	// A dependent that stays now links to another entry, which may come after it.
	if anyDependentStays(x.State, gone) {
		edits = append(edits, snapshot.Sort())
	}
	return x.edit(edits...)
}

// choose returns the entries to forget, or refuses if they include any that the options do not allow.
func (a *forget) choose(x *run) ([]*snapshot.Resource, error) {
	var dependents []*snapshot.Resource
	if !a.keepDependents {
		dependents = dependentsOf(x.State, x.selected)
	}
	if len(dependents) > 0 && !a.includeDependents {
		return nil, fmt.Errorf("add --include-dependents to forget the dependents too, "+
			"or --keep-dependents to keep them.\nThe selection has %s:%s",
			words.Count(len(dependents), "dependent"), urnLines(dependents))
	}
	forgotten := slices.Concat(x.selected, dependents)
	protected := filter(forgotten, func(r *snapshot.Resource) bool { return r.Protect })
	if len(protected) > 0 && !a.includeProtected {
		return nil, fmt.Errorf("add --include-protected if you mean to forget protected resources.\n"+
			"This would forget %s:%s",
			words.Count(len(protected), "protected resource"), urnLines(protected))
	}
	return forgotten, nil
}

// hasObject reports whether the entry manages an object that should exist in the cloud.
func hasObject(r *snapshot.Resource) bool {
	return r.IsManaged() && r.ID != "" && !r.PendingReplacement
}

func anyDependentStays(s *snapshot.Snapshot, gone map[*snapshot.Resource]bool) bool {
	stays := func(d snapshot.Dependent) bool { return !gone[d.Resource] }
	for r := range gone {
		if slices.ContainsFunc(s.Dependents(r), stays) {
			return true
		}
	}
	return false
}

// heirsOf maps each forgotten entry to its heir, if it has one: an entry that stays and manages the same object.
// A live heir is preferred to a delete copy.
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

// passOnSafeguards gives a live heir the protect and retainOnDelete of the forgotten live entry,
// so that their object stays as safe from deletion as it was.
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
