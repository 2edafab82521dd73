package edit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// childrenOf maps each parent's URN to the entries that name it, those of pending operations included.
func childrenOf(s *snapshot.Snapshot) map[snapshot.URN][]*snapshot.Resource {
	children := map[snapshot.URN][]*snapshot.Resource{}
	for _, r := range s.All {
		if r.Parent != "" {
			children[r.Parent] = append(children[r.Parent], r)
		}
	}
	return children
}

// descendants returns the entries below any of the ancestors.
func descendants(s *snapshot.Snapshot, ancestors []snapshot.URN) map[*snapshot.Resource]bool {
	if len(ancestors) == 0 {
		return nil
	}
	children, below := childrenOf(s), map[*snapshot.Resource]bool{}
	for queue := slices.Clone(ancestors); len(queue) > 0; queue = queue[1:] {
		for _, child := range children[queue[0]] {
			below[child] = true
			queue = append(queue, child.URN)
		}
		delete(children, queue[0]) // a damaged state may have a cycle of parents
	}
	return below
}

// resolve finds the one entry that a URN, a provider reference or a logical name stands for.
// If there is none, the error is ErrNoMatch.
func resolve(s *snapshot.Snapshot, wanted string) (*snapshot.Resource, error) {
	r, err := resolveTarget(s, wanted, nil)
	if errors.As(err, &unknownNameError{}) {
		return nil, fmt.Errorf("%w: %w", ErrNoMatch, err)
	}
	return r, err
}

// resolveTarget is resolve for the value of --to, among the entries that fit; a nil fits allows all. Its error is
// never ErrNoMatch, for which a migration would skip the step.
func resolveTarget(
	s *snapshot.Snapshot, wanted string, fits func(*snapshot.Resource) bool,
) (*snapshot.Resource, error) {
	var found []*snapshot.Resource
	for _, r := range s.Resources {
		if isCalled(r, wanted) && (fits == nil || fits(r)) {
			found = append(found, r)
		}
	}
	switch len(found) {
	case 0:
		return nil, unknownNameError{name: wanted, suggestions: nearURNs(s, wanted)}
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("give the URN, as %q could be any of these:%s", wanted, urnLines(found))
}

// isCalled reports whether the text stands for the entry. Only a provider reference can stand for a delete copy.
func isCalled(r *snapshot.Resource, text string) bool {
	if r.IsProvider() && r.Reference() == text {
		return true
	}
	return !r.Delete && (string(r.URN) == text || r.Parts.Name == text)
}

type unknownNameError struct{ name, suggestions string }

func (e unknownNameError) Error() string {
	return fmt.Sprintf("no suitable resource has the name or URN %q%s", e.name, e.suggestions)
}
