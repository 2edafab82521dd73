// Package preview reads what Pulumi plans to do, or has done, from any form of its output.
//
// Pulumi writes JSON as one document with a list of steps (the digest, from --json), or as one object for each event
// of the engine. For people it writes text: a diff, progress lines, or a table. Each form has several steps for a
// resource that is replaced. Parse reduces every form to one Step for each resource that changes.
//
// JSON is found in json_find.go and read in json_run.go and step.go. Text is read line by line into runs (text.go),
// each with the places where it shows a step; text_steps.go then joins those that are of one resource. Log.For chooses
// among several runs, and has text_urns.go look up in a state the resources that text shows without a URN.
//
// A run's errors and warnings become Messages, each with the resource that it is about (message.go).
package preview

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A Form is one of the ways in which Pulumi writes a run.
type Form string

// The forms, from the one that shows most.
const (
	Digest   Form = "json"     // whole states, with dependencies and the reasons for a replacement
	Events   Form = "events"   // the same without dependencies
	Diff     Form = "diff"     // text with URNs and the values that change
	Progress Form = "progress" // text with short types, names, and the keys that change
	Table    Form = "table"    // the same as a tree, which shows parents and not the order
	Bare     Form = "message"  // messages without a run around them
)

// IsText reports whether the form is one for people, which gives no reasons for a replacement.
func (f Form) IsText() bool { return f == Diff || f == Progress || f == Table }

// HasValues reports whether the form shows the values of properties.
func (f Form) HasValues() bool { return f != Progress && f != Table }

// A Command is the kind of run.
type Command string

// The commands. Fragments of text do not say which they are from, and JSON shows it only for some.
const (
	UnknownCommand Command = ""
	UpdateCommand  Command = "update" // preview or up
	RefreshCommand Command = "refresh"
	DestroyCommand Command = "destroy"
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

// An Order says which half of a replacement comes first.
type Order uint8

// The orders.
const (
	UnknownOrder Order = iota
	CreatesFirst
	DeletesFirst
)

// A Step is the action on one resource. Old and New are nil where there is no such state.
// From text, they hold only what the text shows.
type Step struct {
	Action   Action
	URN      snapshot.URN
	Old, New *snapshot.Resource
	// Reasons are the paths of the inputs that force a replacement; Diffs are all that changed. Text has no Reasons.
	Reasons, Diffs []property.Path
	// Changes are the values at the Diffs, in the form Diff only.
	Changes []property.Difference
	Order   Order

	// ShowsUnchanged is set if a diff also lists top-level properties that stay the same. Pulumi does so when the
	// provider has not said what changes.
	ShowsUnchanged bool
	// Protected is set if the run shows that the resource is protected.
	Protected bool
	// Withheld is set if only Pulumi's refusal tells of the step, so that nothing is known of what changes.
	Withheld bool
	// Refreshed is set if the step only records what a refresh found: for a Delete, that the object is gone.
	Refreshed bool
	// Resumed is set if the run shows that an earlier update has already deleted the object that is replaced.
	Resumed bool
	// Imported is set if the replacement is an object that the option import names, so that none is created.
	Imported bool
	// Recreated is set if a create is for a resource that the state has, and whose object a refresh did not find.
	Recreated bool
	// PartOf is the replacement that takes this one along, where Pulumi's refusal names it.
	PartOf snapshot.URN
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

// standInPrefix begins the URN of a resource of which text shows only a type and a name. No stack has such a name.
const standInPrefix = "urn:pulumi:*::*::"

// StandIn returns what stands for the URN of a resource of which only a type and a name are known.
func StandIn(typ, name string) snapshot.URN { return snapshot.URN(standInPrefix + typ + "::" + name) }

// IsStandIn reports whether a text is not a real URN, but stands for a resource whose URN is not known.
func IsStandIn[Text ~string](text Text) bool { return strings.HasPrefix(string(text), standInPrefix) }

// A Summary is a run's own count of its steps.
type Summary struct {
	Replaced, Deleted int
	Changed           int // those that are created or updated; only text counts them
	Total             int // of all resources, also those that stay the same
}

// A Preview is the run of one stack: a preview, or a real update, refresh or destroy.
type Preview struct {
	Form    Form
	Command Command
	// Stack is the stack's name as --stack takes it, or "" if the run does not show it.
	Stack string
	// Steps are in the order of the preview. A resource that stays the same has none.
	Steps []*Step
	// Leftovers are the deletions of objects that an earlier update replaced, where the preview shows them.
	Leftovers []*Step
	// HidesEarlyDeletes is set if a replacement deletes first, and the run does not show what goes with it.
	HidesEarlyDeletes bool
	// Reads are the resources that the program only reads, such as stack references. Only JSON has them.
	Reads map[snapshot.URN]*snapshot.Resource
	// SameProviders are the providers in which Pulumi sees no change. Only events and --show-sames have them.
	SameProviders map[snapshot.URN]*Step
	// Config is the stack's configuration, with keys such as "aws:region".
	Config property.Value
	// Summary is nil if the run has none, as in a fragment of text.
	Summary *Summary

	// Failure is nil if the run had no errors, or only ones about protection.
	Failure *Failure
	// Warnings are Pulumi's. Loose are the errors and warnings around the run, which any program may have written.
	Warnings, Loose []Message
	// Blocked is set if Pulumi refused a step because its resource is protected.
	Blocked bool
	// CutShort is set if Pulumi stopped at such a step, so that the plan may have more.
	CutShort bool

	byURN map[snapshot.URN]*Step
	// roots are the names that the run shows for its root, "project-stack". A renamed project has two.
	roots []string
	// text is what a Preview of text was made from.
	text *textRun
	// registeredNothing is set if the summary counts no resource but the root.
	registeredNothing bool
	programOutput     []string
	isReal            bool // it is known not to be a preview
}

func newPreview(form Form) *Preview { return &Preview{Form: form, byURN: map[snapshot.URN]*Step{}} }

// Step returns the step of a resource, or nil if the resource stays the same.
func (p *Preview) Step(urn snapshot.URN) *Step { return p.byURN[urn] }

// add keeps one step for each resource: the first that is destructive, or else the last.
func (p *Preview) add(step *Step) {
	switch earlier := p.byURN[step.URN]; {
	case earlier == nil:
		p.byURN[step.URN] = step
		p.Steps = append(p.Steps, step)
	case !earlier.Destructive():
		*earlier = *step
	}
}
