package edit

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/document/strictyaml"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A Migration is a list of operations that is applied whole or not at all.
type Migration struct{ steps []step }

type step struct {
	line      int
	operation *Operation
	require   []*condition
}

// A condition is a precondition: how many resources a selection has, and what they hold.
type condition struct {
	line     int
	selector Selector
	count    int // -1 for at least one
	path     property.Path
	equals   []string
}

// ParseMigration reads a migration file.
func ParseMigration(data []byte) (*Migration, error) {
	m := &Migration{}
	err := strictyaml.Parse(data, map[string]strictyaml.Reader{"description": strictyaml.Ignore, "steps": strictyaml.List(m.readStep)})
	if err == nil && len(m.steps) == 0 {
		err = errors.New("the migration has no steps")
	}
	return m, err
}

// WholeState reports whether a step cannot be applied to a live stack.
func (m *Migration) WholeState() bool {
	return slices.ContainsFunc(m.steps, func(s step) bool { return s.operation.Verb.WholeState })
}

func readers(options []Option) map[string]strictyaml.Reader {
	keys := map[string]strictyaml.Reader{}
	for _, option := range options {
		if option.Flag != nil {
			keys[option.Name] = strictyaml.Bool(option.Flag)
		} else {
			keys[option.Name] = strictyaml.Texts(option.Texts)
		}
	}
	return keys
}

func (m *Migration) readStep(n strictyaml.Node) error {
	s := step{line: n.Line()}
	keys := map[string]strictyaml.Reader{"description": strictyaml.Ignore, "require": strictyaml.List(s.readCondition)}
	for _, verb := range Verbs {
		keys[verb.Name] = func(arguments strictyaml.Node) error {
			if s.operation != nil {
				return arguments.Errorf("a step has one verb, and this one has %s already", s.operation.Verb.Name)
			}
			s.operation = verb.NewOperation()
			options := readers(s.operation.Options())
			if read, has := options["json"]; has {
				options["json"] = func(value strictyaml.Node) error {
					if _, err := value.Text(); err != nil {
						return value.Errorf("json takes JSON text in quotes, as --json does")
					}
					return read(value)
				}
			}
			return arguments.Mapping(options)
		}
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

func (s *step) readCondition(n strictyaml.Node) error {
	c := &condition{line: n.Line(), count: -1}
	keys := readers(c.selector.Options())
	keys["equals"] = strictyaml.Texts(&c.equals)
	keys["count"] = func(value strictyaml.Node) (err error) {
		text, _ := value.Text()
		if c.count, err = strconv.Atoi(text); err != nil || c.count < 0 {
			return value.Errorf("count is a number from 0 up")
		}
		return nil
	}
	keys["path"] = func(value strictyaml.Node) error {
		text, err := value.Text()
		if err != nil {
			return err
		}
		if c.path, err = property.ParsePath(text); err != nil {
			return value.Errorf("%w", err)
		}
		return nil
	}
	switch err := n.Mapping(keys); {
	case err != nil:
		return err
	case c.selector.Empty():
		return n.Errorf("a precondition needs a selector")
	case c.equals != nil && c.path == nil:
		return n.Errorf("equals needs a path")
	}
	if err := c.selector.Validate(); err != nil {
		return n.Errorf("%w", err)
	}
	s.require = append(s.require, c)
	return nil
}

func (c *condition) check(s *snapshot.Snapshot) error {
	selected, err := c.selector.Select(s)
	switch {
	case err != nil && !errors.Is(err, ErrNoMatch):
		return err
	case c.count < 0 && len(selected) == 0:
		return errors.New("no resource matches")
	case c.count >= 0 && len(selected) != c.count:
		return fmt.Errorf("it matches %s, not %d", words.Count(len(selected), "resource"), c.count)
	}
	for _, r := range selected {
		value := r.At(c.path).Reveal()
		text := value.Raw
		if value.IsString() {
			text = value.Text()
		}
		if !value.IsSet() || c.equals != nil && !slices.Contains(c.equals, text) {
			return fmt.Errorf("%s of %s is absent, encrypted or another value", c.path, r.URN)
		}
	}
	return nil
}

// Apply runs every step. It refuses a migration that a second run would not leave alone.
func (m *Migration) Apply(s *snapshot.Snapshot) (Outcome, error) {
	outcome, err := m.run(s)
	if err != nil || outcome.State == s {
		return outcome, err
	}
	// Steps may undo each other, as when one sets a value and a later one sets it again.
	if diff.Edits(s, outcome.State).Empty() {
		return Outcome{State: s, Notes: []string{"The steps together leave the state as it is."}}, nil
	}
	again, err := m.run(outcome.State)
	if err == nil && again.State != outcome.State && !diff.Meaning(outcome.State, again.State).Empty() {
		err = errors.New("a second run would change the state again")
	}
	if err != nil {
		return Outcome{}, fmt.Errorf("the migration is not idempotent: %w. Narrow its selectors, by id for example", err)
	}
	return outcome, nil
}

func (m *Migration) run(s *snapshot.Snapshot) (Outcome, error) {
	total := Outcome{State: s}
	for i, step := range m.steps {
		label := fmt.Sprintf("Step %d (%s, line %d)", i+1, step.operation.Verb.Name, step.line)
		outcome, err := step.operation.Apply(total.State)
		switch {
		case errors.Is(err, ErrNoMatch):
			total.notef("%s: nothing to do, as no resource matches.", label)
			continue
		case errors.Is(err, ErrNoProperty), err == nil && outcome.State == total.State:
			total.notef("%s: nothing to do, as it is done already.", label)
			continue
		}
		// Preconditions only bind a step that has work, or a migrated stack would fail them.
		for _, c := range step.require {
			if err := c.check(total.State); err != nil {
				return Outcome{}, fmt.Errorf("step %d: the precondition at line %d fails: %w", i+1, c.line, err)
			}
		}
		if err != nil {
			return Outcome{}, fmt.Errorf("step %d (%s, line %d): %w", i+1, step.operation.Verb.Name, step.line, err)
		}
		total.notef("%s: has work.", label)
		total.State, total.Notes = outcome.State, append(total.Notes, outcome.Notes...)
	}
	return total, nil
}
