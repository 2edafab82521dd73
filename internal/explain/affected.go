package explain

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

// Listing each resource under every cause above it is quadratic on a long chain of causes, so the walks share a budget
// of visits. Once it is spent, a walk stops at the next causes, whose own lists go on from there.
const leastBudget, budgetPerStep = 100_000, 4

// A walker follows the graph of followers from one cause after another.
type walker struct {
	followers map[*preview.Step][]*preview.Step
	isOrigin  map[*preview.Step]bool // of a cause
	explained map[*preview.Step]bool // reached by some walk
	budget    int

	isProtected func(*preview.Step) bool
	holdsData   func(snapshot.URN) bool
}

// listAffected fills in what each cause affects, and adds a cause for each step that none reaches.
func (t *tracer) listAffected() {
	w := &walker{
		followers: t.followers,
		isOrigin:  map[*preview.Step]bool{},
		explained: map[*preview.Step]bool{},
		budget:    leastBudget + budgetPerStep*len(t.Steps),

		isProtected: t.isProtected,
		holdsData:   t.holdsData,
	}
	for _, cause := range t.causes {
		w.isOrigin[cause.origin] = true
	}
	for _, followers := range t.followers {
		putFirst(followers, w.stepHoldsData)
	}
	for _, cause := range t.causes {
		w.walk(cause)
	}
	// Only a loop of links leaves a step without a root.
	for _, step := range t.Steps {
		if isListed(step) && !w.explained[step] {
			w.walk(t.addUnexplained(step))
		}
	}
}

// walk lists what a cause affects, depth first. It has its own stack, since a chain can be as long as the preview.
func (w *walker) walk(cause *Cause) {
	type visit struct {
		step  *preview.Step
		depth int
	}
	var stack []visit
	push := func(steps []*preview.Step, depth int) {
		for _, step := range slices.Backward(steps) {
			stack = append(stack, visit{step, depth})
		}
	}
	putFirst(cause.direct, w.stepHoldsData)
	push(cause.direct, 1)
	push(w.followers[cause.origin], 1)
	seen := map[*preview.Step]bool{cause.origin: true}
	w.explained[cause.origin] = true
	cause.RisksOwnData = cause.Action.Destructive() && w.holdsData(cause.URN)
	cause.HoldsData = cause.RisksOwnData
	for len(stack) > 0 {
		step, depth := stack[len(stack)-1].step, stack[len(stack)-1].depth
		stack = stack[:len(stack)-1]
		if seen[step] {
			continue
		}
		seen[step] = true
		w.budget--
		if isListed(step) {
			data := w.stepHoldsData(step)
			cause.Affected = append(cause.Affected, Affected{step.URN, step.Action, depth, data, w.isProtected(step)})
			cause.HoldsData = cause.HoldsData || data
			depth++
		}
		if inAnotherList := w.isOrigin[step] || w.explained[step]; w.budget > 0 || !inAnotherList {
			push(w.followers[step], depth)
		}
		w.explained[step] = true
	}
}

// isHidden reports whether a step is one that `pulumi preview` itself does not show.
func isHidden(step *preview.Step) bool { return step.Old != nil && step.Old.IsDefaultProvider() }

// isListed reports whether a step is one that needs an explanation.
func isListed(step *preview.Step) bool { return step.Destructive() && !isHidden(step) }

func (w *walker) stepHoldsData(step *preview.Step) bool { return w.holdsData(step.URN) }

// putFirst moves some items to the front. Both they and the others keep their order.
func putFirst[T any](items []T, isFirst func(T) bool) {
	var others []T
	first := items[:0]
	for _, item := range items {
		if isFirst(item) {
			first = append(first, item)
		} else {
			others = append(others, item)
		}
	}
	copy(items[len(first):], others)
}
