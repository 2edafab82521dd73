// Package edit has the operations behind edit, migrate and restore. Each maps a state to a new one in memory.
package edit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
)

// An Option is a flag of `edit` and the key of the same name in a migration. One of its destinations is set.
type Option struct {
	Name, Usage string
	Flag        *bool
	Texts       *[]string
	// Single allows at most one text, and Required demands one.
	Single, Required bool
}

func (o Option) given() bool { return o.Flag != nil && *o.Flag || o.Texts != nil && len(*o.Texts) > 0 }

// A Verb is one kind of operation.
type Verb struct {
	Name    string
	Summary string
	Help    string
	Example string
	// WholeState is set for a verb that takes no selectors and no live stack.
	WholeState bool

	options func(*Operation) []Option
	apply   func(*run) error
}

// Verbs is the one list behind the edit commands and the steps of a migration.
var Verbs = []*Verb{&retain, &protect, &forget, &rename, &reparent, &retype, &restack, &provider, &providerVersion, &set, &unset}

// An Operation is a verb with its arguments.
type Operation struct {
	Verb     *Verb
	Selector Selector

	off, includeProtected, includeDependents, keepDependents bool
	to, toStack, toProject, paths, text, json                []string
}

// Options returns the operation's arguments, bound to it.
func (op *Operation) Options() []Option {
	if op.Verb.WholeState {
		return op.Verb.options(op)
	}
	return slices.Concat(op.Verb.options(op), op.Selector.Options())
}

func toOption(usage string) func(*Operation) []Option {
	return func(op *Operation) []Option {
		return []Option{{Name: "to", Usage: usage, Texts: &op.to, Single: true, Required: true}}
	}
}

// Validate checks what can be checked without a state.
func (op *Operation) Validate() error {
	for _, option := range op.Options() {
		switch {
		case option.Required && !option.given():
			return fmt.Errorf("%s needs --%s", op.Verb.Name, option.Name)
		case option.Single && len(*option.Texts) > 1:
			return fmt.Errorf("%s takes one --%s", op.Verb.Name, option.Name)
		}
	}
	if !op.Verb.WholeState && op.Selector.Empty() {
		return fmt.Errorf("%s needs a selector such as --urn, --type or --name; --all selects everything", op.Verb.Name)
	}
	if err := op.Selector.Validate(); err != nil {
		return err
	}
	switch op.Verb {
	case &set, &unset:
		return op.validateProperties()
	case &forget:
		if op.includeDependents && op.keepDependents {
			return errors.New("give --include-dependents or --keep-dependents, not both")
		}
	case &restack:
		if len(op.toStack)+len(op.toProject) == 0 {
			return errors.New("restack needs --to-stack, --to-project or both")
		}
	}
	return nil
}

// An Outcome is the state after an operation, with what the user should know about it.
type Outcome struct {
	State *snapshot.Snapshot
	Notes []string
	// Donor is another state that values were taken from, whose secrets must stay hidden too.
	Donor *snapshot.Snapshot
}

// Apply runs the operation. An error is a refusal; the state that was given never changes.
func (op *Operation) Apply(s *snapshot.Snapshot) (Outcome, error) {
	x := &run{Operation: op, Outcome: Outcome{State: s}, mask: mask.New(s)}
	if !op.Verb.WholeState {
		var err error
		if x.selected, err = op.Selector.Select(s); err != nil {
			return Outcome{}, err
		}
	}
	if err := op.Verb.apply(x); err != nil {
		return Outcome{}, err
	}
	if x.State == s {
		x.Notes = nil
	}
	return x.Outcome, nil
}

// A run is one operation at work on one state.
type run struct {
	*Operation
	Outcome
	selected []*snapshot.Resource
	mask     *mask.Masker
}

func (o *Outcome) edit(edits ...snapshot.Edit) (err error) {
	o.State, err = o.State.Apply(edits)
	return err
}

func (o *Outcome) notef(format string, args ...any) {
	o.Notes = append(o.Notes, fmt.Sprintf(format, args...))
}
