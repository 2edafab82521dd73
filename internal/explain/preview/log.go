package preview

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A Log is the runs in one input. A CI log may have several, and those of several stacks.
type Log []*Preview

// For returns the run to explain. state, which may be nil, picks the runs of its stack, and gives the resources of
// text their URNs. The log does not change.
//
// Of several runs it takes the one that replaces and deletes all that the others do. If there are none of those steps,
// it takes one that failed or is cut short, so that a log only passes as harmless if each of its runs does.
// The run gets the messages of the others too: an update that fails comes after a preview that shows more.
func (l Log) For(state *snapshot.Snapshot) (*Preview, error) {
	runs := slices.DeleteFunc(slices.Clone(l), func(p *Preview) bool { return !p.mayBeOf(state) })
	switch {
	case len(runs) > 0:
	case len(l) > 1:
		return nil, fmt.Errorf("none of its runs is of the state's stack; it has %s", l.choices())
	case l[0].text != nil && !l[0].text.showsURNs():
		return nil, errors.New("the preview and the state are of different stacks")
	default:
		return l[0], nil // its URNs tell more than its root's name does
	}
	chosen, err := runs.choose()
	if err != nil {
		return nil, err
	}
	index := sync.OnceValue(func() *stateIndex { return indexState(state) })
	located := func(p *Preview) *Preview { // with the URNs that the state gives its text
		if p.text == nil || state == nil {
			return p
		}
		return p.text.preview(index())
	}
	run := *located(chosen)
	run.Failure, run.Warnings, run.Loose = nil, nil, nil
	for _, other := range runs {
		hasMessages := other.Failure != nil || other.Warnings != nil
		if hasMessages && !(Log{chosen, other}).hasSeveralStacks() {
			run.takeMessages(located(other))
		}
	}
	for _, other := range l {
		run.Loose = append(run.Loose, other.Loose...)
	}
	if run.Loose != nil {
		locate(&textRun{}, nil, index()).attribute(run.Loose, nil)
	}
	return &run, nil
}

func (p *Preview) takeMessages(other *Preview) {
	p.Warnings = append(p.Warnings, other.Warnings...)
	if other.Failure != nil {
		p.AddFailure(other.Failure.Messages)
		p.Failure.Of = other.Failure.Of
	}
}

func (r *textRun) showsURNs() bool {
	return slices.ContainsFunc(r.sightings, func(s *sighting) bool { return s.urn != "" })
}

// mayBeOf reports whether nothing in the run shows that it is of another stack than a state.
func (p *Preview) mayBeOf(state *snapshot.Snapshot) bool {
	if state == nil || len(state.Resources) == 0 {
		return true
	}
	if _, stack := snapshot.SplitStackName(p.Stack); stack != "" && stack != state.Stack {
		return false
	}
	root := state.Root()
	return p.roots == nil || root == nil ||
		slices.Contains(p.roots, root.URN.Name()) || slices.Contains(p.roots, rootName(root.Parts))
}

// urgency ranks runs by how much they need an explanation.
func (p *Preview) urgency() int {
	switch {
	case slices.ContainsFunc(p.Steps, func(s *Step) bool { return s.Destructive() && !s.Refreshed }):
		return 5
	case slices.ContainsFunc(p.Steps, (*Step).Destructive), len(p.Leftovers) > 0:
		return 4
	case p.Summary != nil && p.Summary.Replaced+p.Summary.Deleted > 0:
		return 3
	case p.Failure != nil:
		return 2
	case p.Summary == nil && p.Form != Digest:
		return 1
	}
	return 0
}

func (l Log) choose() (*Preview, error) {
	highest := slices.MaxFunc(l, func(a, b *Preview) int { return cmp.Compare(a.urgency(), b.urgency()) }).urgency()
	if highest == 0 {
		return l[len(l)-1], nil
	}
	if urgent := l.where(func(p *Preview) bool { return p.urgency() > 0 }); urgent.hasSeveralStacks() {
		return nil, fmt.Errorf("it has the runs of several stacks: %s. "+
			"Choose one with --state or --stack, or keep only its part of the input", urgent.choices())
	}
	runs := l.where(func(p *Preview) bool { return p.urgency() == highest })
	all := map[label]bool{}
	for _, p := range runs {
		p.addDestroyed(all)
	}
	whole := runs.where(func(p *Preview) bool { return p.addDestroyed(map[label]bool{}) == len(all) })
	if len(whole) == 0 {
		return nil, fmt.Errorf("it has runs that replace or delete different resources: %s. "+
			"Keep only one of them in the input", runs.choices())
	}
	// Of equals the first is the preview, which shows what Pulumi did not know when it made its plan.
	return slices.MinFunc(whole, func(a, b *Preview) int { return cmp.Compare(a.flaws(), b.flaws()) }), nil
}

func (l Log) where(test func(*Preview) bool) Log {
	return slices.DeleteFunc(slices.Clone(l), func(p *Preview) bool { return !test(p) })
}

// addDestroyed adds what the run replaces or deletes to a set, in terms that every form has. It returns the set's size.
func (p *Preview) addDestroyed(set map[label]bool) int {
	for _, step := range p.Steps {
		if parts := step.URN.Parts(); step.Destructive() {
			set[label{shortType(parts.Type), parts.Name}] = true
		}
	}
	return len(set)
}

// flaws is least for the run that shows most.
func (p *Preview) flaws() int {
	forms := []Form{Digest, Events, Diff, Progress, Table}
	if p.Failure != nil {
		return len(forms) + slices.Index(forms, p.Form)
	}
	return slices.Index(forms, p.Form)
}

func (l Log) hasSeveralStacks() bool {
	stacks, roots := map[string]bool{}, map[string]bool{}
	for _, p := range l {
		if _, stack := snapshot.SplitStackName(p.Stack); stack != "" {
			stacks[stack] = true
		}
		if p.roots != nil {
			roots[slices.Min(p.roots)] = true
		}
	}
	return len(stacks) > 1 || len(roots) > 1
}

// choices names the runs by their stacks and what they do.
func (l Log) choices() string {
	var names []string
	for _, p := range l {
		name := p.Stack
		if len(p.roots) > 0 && !strings.Contains(name, "/") {
			name = p.roots[0]
		}
		destroyed := words.Count(p.addDestroyed(map[label]bool{}), "resource")
		names = append(names, cmp.Or(name, "a stack with no name")+" (replaces or deletes "+destroyed+")")
	}
	return words.Some(names, 10)
}
