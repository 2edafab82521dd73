package edit

import (
	"errors"
	"fmt"
	"slices"
)

// Matches gathers, over the states that a migration is applied to, which of its steps have matched nothing in any.
// Such a step is skipped without complaint in each, so only this shows a misspelt selector.
type Matches struct {
	steps   []step
	matched map[int]bool
	near    map[int][]nearMatch
}

// Matches returns what to give to Apply.
func (m *Migration) Matches() *Matches {
	return &Matches{steps: m.steps, matched: map[int]bool{}, near: map[int][]nearMatch{}}
}

// mostSearched bounds the steps that get suggestions. In a state that is migrated already, no step may match.
const mostSearched = 20

// record takes what a step's operation has returned. m may be nil.
func (m *Matches) record(s step, err error) {
	if m == nil {
		return
	}
	if !errors.Is(err, ErrNoMatch) {
		m.matched[s.number] = true
		delete(m.near, s.number)
		return
	}
	if miss, ok := errors.AsType[noMatchError](err); ok && m.searches(s) {
		m.near[s.number] = nearest(slices.Concat(m.near[s.number], miss.near()))
	}
}

// searches reports whether a step that matches nothing in a state gets suggestions from it. m may be nil.
func (m *Matches) searches(s step) bool {
	if m == nil || m.matched[s.number] {
		return false
	}
	_, hasSome := m.near[s.number]
	return hasSome || len(m.near) < mostSearched
}

// An UnmatchedStep is a step that has matched nothing in any state.
type UnmatchedStep struct {
	Number  int
	Message string
}

// Unmatched returns those steps, in order.
func (m *Matches) Unmatched() []UnmatchedStep {
	var unmatched []UnmatchedStep
	for _, s := range m.steps {
		if !m.matched[s.number] {
			unmatched = append(unmatched, UnmatchedStep{s.number, fmt.Sprintf(
				"step %s matches no resource in any stack. Unless it has been done already, its selector is wrong%s",
				s, describeNear(m.near[s.number]))})
		}
	}
	return unmatched
}
