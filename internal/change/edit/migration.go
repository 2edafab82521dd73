package edit

import (
	"errors"
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/document/strictyaml"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A Migration is a list of operations that is applied whole or not at all. A step that has nothing to do is
// skipped, so one file can be run on many stacks, and again after a failure.
type Migration struct{ steps []step }

type step struct {
	number, line  int
	operation     *Operation
	preconditions []*precondition
}

// String places the step for the user, after the word "step".
func (s step) String() string {
	return fmt.Sprintf("%d (%s, line %d)", s.number, s.operation.Verb.Name, s.line)
}

// ParseMigration reads a migration file.
func ParseMigration(data []byte) (*Migration, error) {
	m := &Migration{}
	err := strictyaml.Parse(data, map[string]strictyaml.Reader{
		"description": strictyaml.Ignore,
		"steps":       strictyaml.List(m.readStep),
	})
	if err == nil && len(m.steps) == 0 {
		err = errors.New("the migration has no steps")
	}
	return m, err
}

// readers returns a key of the file for each option.
func readers(options []Option) map[string]strictyaml.Reader {
	keys := map[string]strictyaml.Reader{}
	for _, option := range options {
		switch {
		case option.State != nil:
			keys[option.Name] = func(n strictyaml.Node) error {
				return n.Errorf("a migration reads no other state; for %s, use `stack-doctor edit`", option.Name)
			}
		case option.Flag != nil:
			keys[option.Name] = strictyaml.Bool(option.Flag)
		default:
			keys[option.Name] = strictyaml.Texts(option.Texts)
		}
	}
	return keys
}

func (m *Migration) readStep(n strictyaml.Node) error {
	s := step{number: len(m.steps) + 1, line: n.Line()}
	keys := map[string]strictyaml.Reader{
		"description": strictyaml.Ignore,
		"require":     strictyaml.List(s.readPrecondition),
	}
	for _, verb := range Verbs {
		keys[verb.Name] = func(arguments strictyaml.Node) error { return s.readOperation(verb, arguments) }
	}
	if err := n.Mapping(keys); err != nil {
		return err
	}
	if s.operation == nil {
		return n.Errorf("the step has no verb")
	}
	if err := s.operation.Validate(); err != nil {
		return n.Errorf("%w", err)
	}
	m.steps = append(m.steps, s)
	return nil
}

func (s *step) readOperation(verb *Verb, arguments strictyaml.Node) error {
	if s.operation != nil {
		return arguments.Errorf("a step takes one verb, and this one already has %s", s.operation.Verb.Name)
	}
	s.operation = verb.NewOperation()
	keys := readers(s.operation.Options())
	// Without quotes, YAML would take a JSON object or array for a structure of its own.
	if read, has := keys["json"]; has {
		keys["json"] = func(value strictyaml.Node) error {
			if _, err := value.Text(); err != nil {
				return value.Errorf("json takes JSON text in quotes, as --json does")
			}
			return read(value)
		}
	}
	return arguments.Mapping(keys)
}

func (s *step) readPrecondition(n strictyaml.Node) error {
	c, err := readPrecondition(n)
	if err != nil {
		return err
	}
	s.preconditions = append(s.preconditions, c)
	return nil
}

// Apply runs every step. It refuses a migration that a second run would not leave alone.
// It tells matches, which may be nil, which steps have matched.
func (m *Migration) Apply(s *snapshot.Snapshot, matches *Matches) (Outcome, error) {
	outcome, err := m.run(s, matches)
	if err != nil || outcome.State == s {
		return outcome, err
	}
	// Steps may undo each other, as when one sets a value and a later one sets it again.
	if diff.Edits(s, outcome.State).Empty() {
		return Outcome{State: s, Notes: []string{"The steps cancel each other out, so the state does not change."}}, nil
	}
	again, err := m.run(outcome.State, nil)
	if err == nil && again.State != outcome.State && !diff.Meaning(outcome.State, again.State).Empty() {
		err = errors.New("a second run would change the state again")
	}
	if err != nil {
		return Outcome{}, fmt.Errorf("narrow the migration's selectors, for example with id.\n"+
			"It is not idempotent (safe to run twice): %w", err)
	}
	return outcome, nil
}

// run applies the steps in order, with a note on each.
func (m *Migration) run(s *snapshot.Snapshot, matches *Matches) (total Outcome, err error) {
	total.State = s
	batch := newRenameBatch(s)
	for _, step := range m.steps {
		if batch.take(step, &total, matches) {
			continue
		}
		if total.State, err = batch.result(); err != nil {
			return Outcome{}, err
		}
		if err := step.apply(&total, matches); err != nil {
			return Outcome{}, err
		}
		batch = newRenameBatch(total.State)
	}
	total.State, err = batch.result()
	return total, err
}

// apply runs the step on what the earlier ones have made.
func (s step) apply(total *Outcome, matches *Matches) error {
	outcome, err := s.operation.Apply(total.State)
	matches.record(s, err)
	switch {
	case errors.Is(err, ErrNoMatch):
		total.noteUnmatched(s)
		return nil
	case errors.Is(err, ErrNoProperty), err == nil && outcome.State == total.State:
		total.notef("Step %s: nothing to do, as it is already done.", s)
		return nil
	}
	// Preconditions bind only a step that would change something, or a migrated stack would fail them.
	// They come before the step's own refusal, which they may explain.
	if err := s.checkPreconditions(total.State); err != nil {
		return err
	}
	if err != nil {
		return fmt.Errorf("step %s: %w", s, err)
	}
	total.noteChanged(s, describeChanged(total.State, outcome.State))
	total.continueWith(outcome)
	return nil
}

func (o *Outcome) noteUnmatched(s step) {
	o.notef("Step %s: nothing to do, as no resource matches.", s)
}

func (o *Outcome) noteChanged(s step, what string) { o.notef("Step %s: changes %s.", s, what) }

func (s step) checkPreconditions(state *snapshot.Snapshot) error {
	for _, c := range s.preconditions {
		if err := c.check(state); err != nil {
			return fmt.Errorf("step %d: the precondition at line %d fails: %w", s.number, c.line, err)
		}
	}
	return nil
}

// describeChanged counts the resources that one step edits or removes, as in "2 resources". It compares the entries'
// texts, as diff.Edits can only start from a state as it was read.
func describeChanged(before, after *snapshot.Snapshot) string {
	unmatched := make(map[string]int, len(before.Resources))
	for _, r := range before.Resources {
		unmatched[r.Entry.Raw]++
	}
	changed := max(len(before.Resources), len(after.Resources))
	for _, r := range after.Resources {
		if unmatched[r.Entry.Raw] > 0 {
			unmatched[r.Entry.Raw]--
			changed--
		}
	}
	if changed == 0 { // only a pending operation changed, for example
		return "the state"
	}
	return words.Count(changed, "resource")
}
