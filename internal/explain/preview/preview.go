// Package preview reads what `pulumi preview` plans to do.
//
// Pulumi writes a preview in two formats: one JSON document with a list of steps (the digest, from --json), or one
// JSON object for each event of the engine. Both have several steps for a resource that is replaced. Parse reduces
// either format to one Step for each resource that is created, updated, replaced or deleted.
package preview

import (
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// An Action is what a preview does to a resource, once its steps are taken together.
type Action string

// The actions that matter here. Reads, imports and the like count as Same.
const (
	Same    Action = "same"
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
)

// Destructive reports whether the action replaces or deletes.
func (a Action) Destructive() bool { return a == Replace || a == Delete }

// A Step is the action on one resource. Old and New are nil where there is no such state.
type Step struct {
	Action   Action
	URN      snapshot.URN
	Old, New *snapshot.Resource
	// Reasons are the paths of the inputs that force a replacement; Diffs are all that changed.
	Reasons, Diffs []property.Path
}

// Destructive reports whether the step replaces or deletes.
func (s *Step) Destructive() bool { return s.Action.Destructive() }

// Resource returns the step's new state, or the old one for a deletion.
func (s *Step) Resource() *snapshot.Resource {
	if s.New != nil {
		return s.New
	}
	return s.Old
}

// A Preview is a successful preview.
type Preview struct {
	// Steps are in the order of the preview. A resource that stays the same has none.
	Steps []*Step
	// Events is set for the engine's event lines, whose states carry no dependencies.
	Events bool
	// Leftovers are the deletions of objects that an earlier update replaced, where the preview shows them.
	Leftovers []*Step
	// Config is the stack's configuration, with keys such as "aws:region".
	Config property.Value

	byURN map[snapshot.URN]*Step
}

// Step returns the step of a resource, or nil if the resource stays the same.
func (p *Preview) Step(urn snapshot.URN) *Step { return p.byURN[urn] }

// A FailedError is a preview that Pulumi could not finish, so that its steps are not the whole plan.
type FailedError struct{ Messages string }

func (e *FailedError) Error() string { return "the preview failed" }
