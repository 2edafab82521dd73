// Package edit has the operations behind edit, migrate and restore. Each maps a state to a new one in memory.
//
// A Verb describes one kind of edit. Its file also holds the verb's action: a struct whose fields are the verb's
// options, and which validates and applies itself. An Operation joins an action to a Selector. The command line fills
// one in from flags and a Migration from keys, both through Options.
//
// To add a verb, write its file, after the pattern of rename.go, and add it to Verbs.
package edit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// Verbs is the one list behind the edit commands and the steps of a migration.
var Verbs = []*Verb{
	&retainVerb,
	&protectVerb,
	&forgetVerb,
	&renameVerb,
	&reparentVerb,
	&retypeVerb,
	&restackVerb,
	&providerVerb,
	&providerVersionVerb,
	&setVerb,
	&unsetVerb,
	&finishCreatesVerb,
	&secretsProviderVerb,
	&dropSecretsVerb,
}

// A Verb is one kind of operation.
type Verb struct {
	Name    string
	Summary string
	Help    string
	Example string
	// WholeState is set for a verb that takes no selectors.
	WholeState bool
	// AllByDefault is set for a verb that takes every resource unless it is given a selector.
	AllByDefault bool

	newAction func() action
}

// An action holds the options of one verb, and does its work.
type action interface {
	// options returns the verb's own options, bound to the action's fields.
	options() []Option
	// apply edits x.State. An error is a refusal. It must not change the action, which may be applied again.
	apply(x *run) error
}

// A validator is an action with more rules for its options than Required and Single can express.
type validator interface {
	validate() error
}

// An Operation is a verb with its arguments.
type Operation struct {
	Verb     *Verb
	Selector Selector

	action action
}

// NewOperation returns an operation of the verb, with no option given yet.
func (v *Verb) NewOperation() *Operation {
	return &Operation{Verb: v, action: v.newAction()}
}

// Options returns the operation's arguments, bound to it.
func (op *Operation) Options() []Option {
	if op.Verb.WholeState {
		return op.action.options()
	}
	return slices.Concat(op.action.options(), op.Selector.Options())
}

// Validate checks what can be checked without a state. Call it before Apply.
func (op *Operation) Validate() error {
	for _, option := range op.Options() {
		switch {
		case option.Required && !option.given():
			return fmt.Errorf("%s needs --%s", op.Verb.Name, option.Name)
		case option.Single && len(*option.Texts) > 1:
			return fmt.Errorf("%s takes one --%s", op.Verb.Name, option.Name)
		}
	}
	if !op.Verb.WholeState && !op.Verb.AllByDefault && op.Selector.Empty() {
		return fmt.Errorf("%s needs a selector such as --urn, --type or --name; --all selects everything", op.Verb.Name)
	}
	if err := op.Selector.Validate(); err != nil {
		return err
	}
	if v, ok := op.action.(validator); ok {
		return v.validate()
	}
	return nil
}

// Apply runs the operation. An error is a refusal; the state that was given never changes.
func (op *Operation) Apply(s *snapshot.Snapshot) (Outcome, error) {
	x := &run{Outcome: Outcome{State: s}, mask: mask.New(s)}
	if !op.Verb.WholeState {
		selected, err := op.Selector.Select(s)
		if err != nil {
			return Outcome{}, err
		}
		x.selected = selected
	}
	if err := op.action.apply(x); err != nil {
		return Outcome{}, err
	}
	if x.State == s {
		x.Notes = nil
	}
	return x.Outcome, nil
}

// A run is one operation at work on one state.
type run struct {
	Outcome
	// selected holds entries of the state that the run began with.
	selected []*snapshot.Resource
	mask     *mask.Masker
}

// An Outcome is the state after an operation, with what the user should know about it.
type Outcome struct {
	State *snapshot.Snapshot
	Notes []string
	// Donor is another state that values were taken from, whose secrets must stay hidden too.
	Donor *snapshot.Snapshot

	// caveats are those of the Notes that are about a verb, and not about particular resources.
	caveats []string
}

// edit replaces o.State by its edited form. With no edits it stays the same pointer.
func (o *Outcome) edit(edits ...snapshot.Edit) (err error) {
	o.State, err = o.State.Apply(edits)
	return err
}

func (o *Outcome) notef(format string, args ...any) {
	o.Notes = append(o.Notes, fmt.Sprintf(format, args...))
}

// caveatf adds a note that a migration shows only once, however many of its steps give it.
func (o *Outcome) caveatf(format string, args ...any) {
	o.notef(format, args...)
	o.caveats = append(o.caveats, o.Notes[len(o.Notes)-1])
}

// continueWith takes on the state and the notes of a later operation, but for the caveats that o has already.
func (o *Outcome) continueWith(next Outcome) {
	o.State = next.State
	for _, note := range next.Notes {
		if !slices.Contains(o.caveats, note) {
			o.Notes = append(o.Notes, note)
		}
	}
	o.caveats = append(o.caveats, next.caveats...)
}

// filter returns the resources that pass the test, in a new slice.
func filter(resources []*snapshot.Resource, test func(*snapshot.Resource) bool) []*snapshot.Resource {
	return slices.DeleteFunc(slices.Clone(resources), func(r *snapshot.Resource) bool { return !test(r) })
}

// someURNs names the first few resources, for a note.
func someURNs(resources []*snapshot.Resource) string { return words.Some(urnsOf(resources), 5) }

// urnLines lists the first few resources a line each, to end an error with. So the way out is read first.
func urnLines(resources []*snapshot.Resource) string {
	const most, newLine = 10, "\n    "
	shown := resources[:min(len(resources), most)]
	text := newLine + strings.Join(urnsOf(shown), newLine)
	if len(resources) > most {
		text += fmt.Sprintf("%sand %d more", newLine, len(resources)-most)
	}
	return text
}

func urnsOf(resources []*snapshot.Resource) []string {
	urns := make([]string, len(resources))
	for i, r := range resources {
		urns[i] = words.Plain(string(r.URN))
	}
	return urns
}
