package edit

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/document/strictyaml"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A precondition says how many resources a selection must have before a step, and what they must hold.
type precondition struct {
	line     int
	selector Selector
	count    int // or atLeastOne
	path     property.Path
	equals   []string
}

// atLeastOne is the count of a precondition that gives none.
const atLeastOne = -1

func readPrecondition(n strictyaml.Node) (*precondition, error) {
	c := &precondition{line: n.Line(), count: atLeastOne}
	keys := readers(c.selector.Options())
	keys["equals"] = strictyaml.Texts(&c.equals)
	keys["count"] = c.readCount
	keys["path"] = c.readPath
	if err := n.Mapping(keys); err != nil {
		return nil, err
	}
	if err := c.validate(); err != nil {
		return nil, n.Errorf("%w", err)
	}
	return c, nil
}

func (c *precondition) readCount(value strictyaml.Node) error {
	text, _ := value.Text() // what is no text is no number either
	count, err := strconv.Atoi(text)
	if err != nil || count < 0 {
		return value.Errorf("count must be a whole number, 0 or more")
	}
	c.count = count
	return nil
}

func (c *precondition) readPath(value strictyaml.Node) error {
	text, err := value.Text()
	if err != nil {
		return err
	}
	c.path, err = property.ParsePath(text)
	if err != nil {
		return value.Errorf("%w", err)
	}
	return nil
}

func (c *precondition) validate() error {
	switch {
	case c.selector.Empty():
		return errors.New("a precondition needs a selector")
	case c.equals != nil && c.path == nil:
		return errors.New("equals needs a path")
	}
	return c.selector.Validate()
}

// check returns why the precondition does not hold, or nil. The error never shows a value, which may be a secret.
func (c *precondition) check(s *snapshot.Snapshot) error {
	selected, err := c.selector.Select(s)
	switch {
	case err != nil && !errors.Is(err, ErrNoMatch):
		return err
	case c.count == atLeastOne && len(selected) == 0:
		return errors.New("no resource matches")
	case c.count != atLeastOne && len(selected) != c.count:
		return fmt.Errorf("it matches %s, not %d", words.Count(len(selected), "resource"), c.count)
	}
	for _, r := range selected {
		if !c.accepts(r.At(c.path).Reveal()) {
			return fmt.Errorf("%s of %s is missing, is encrypted, or has another value", c.path, r.URN)
		}
	}
	return nil
}

// accepts reports whether a value is set and, if equals was given, is one of its texts.
func (c *precondition) accepts(value property.Value) bool {
	text := value.Raw
	if value.IsString() {
		text = value.Text()
	}
	return value.IsSet() && (c.equals == nil || slices.Contains(c.equals, text))
}
