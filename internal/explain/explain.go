// Package explain traces the replacements and deletions of a preview to their causes.
package explain

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// A Verdict says whether a cause would really replace or delete anything.
type Verdict string

// The verdicts.
const (
	Real      Verdict = "real"
	Damage    Verdict = "state-damage"
	Uncertain Verdict = "uncertain"
	NoVerdict Verdict = "unknown"
)

// A Cause is a root cause of replacements or deletions. Its text holds no secret.
type Cause struct {
	Kind       string
	URN        snapshot.URN
	Action     preview.Action // on the resource itself
	Verdict    Verdict
	Message    string
	Properties []PropertyChange
	Advice     string
	Commands   []suggest.Command
	// Alias is the old URN of a renamed resource, for the program to name.
	Alias snapshot.URN
	// Affected are the other resources that are replaced or deleted because of it, depth first.
	Affected  []Affected
	HoldsData bool // it or any of those

	origin *preview.Step // whose consequences follow from the cause; nil if it has no step
	direct []*preview.Step
}

// A PropertyChange is a property with its old and new value, rendered and masked.
type PropertyChange struct{ Path, Old, New string }

// An Affected is a resource in the tree below a cause.
type Affected struct {
	URN       snapshot.URN
	Action    preview.Action
	Depth     int
	HoldsData bool
}

// A tracer works out why each step of one preview happens.
type tracer struct {
	*preview.Preview
	state    *snapshot.Snapshot // may be nil
	mask     *mask.Masker
	findings func() map[[2]string]doctor.Finding // of the state, by check and URN

	causes    []*Cause
	removals  []*Cause
	shared    map[string]*Cause // those that many steps may have in common
	followers map[*preview.Step][]*preview.Step
	renames   map[*preview.Step]*preview.Step // from the create to the delete, and back
	budget    int
}

// Explain traces every replacement and deletion. state, which may be nil, makes the answers sharper.
func Explain(p *preview.Preview, state *snapshot.Snapshot, options doctor.Options) ([]*Cause, error) {
	if p.Events && state == nil {
		return nil, errors.New("event lines carry no dependencies, so they need the state: pass it with --state")
	}
	t := &tracer{Preview: p, state: state, mask: masker(p, state), shared: map[string]*Cause{}, followers: map[*preview.Step][]*preview.Step{}}
	if err := t.checkStack(); err != nil {
		return nil, err
	}
	t.findings = sync.OnceValue(func() map[[2]string]doctor.Finding {
		findings := map[[2]string]doctor.Finding{}
		if state != nil {
			for _, f := range slices.Backward(guard.Scan(state, options)) {
				findings[[2]string{f.Check, f.URN}] = f
			}
		}
		return findings
	})
	t.renames = pairRenames(p)
	for _, step := range p.Steps {
		switch step.Action {
		case preview.Replace:
			t.traceReplace(step)
		case preview.Delete:
			t.traceDelete(step)
		case preview.Update:
			t.traceUpdate(step)
		default:
		}
	}
	t.tracePendingDeletes()
	return t.finish(), nil
}

func (t *tracer) checkStack() error {
	if t.state == nil || len(t.state.Resources) == 0 || len(t.Steps) == 0 {
		return nil
	}
	if !slices.ContainsFunc(t.Steps, func(step *preview.Step) bool {
		parts := step.URN.Parts()
		return parts.Stack == t.state.Stack && parts.Project == t.state.Project || step.Old != nil && t.state.First(step.Old.URN) != nil
	}) {
		return errors.New("the preview and the state are of different stacks")
	}
	return nil
}

func (t *tracer) addCause(step *preview.Step, cause Cause) *Cause {
	cause.URN, cause.Action, cause.origin = step.URN, step.Action, step
	t.causes = append(t.causes, &cause)
	return &cause
}

// share adds a step to a cause that has no destructive step of its own, making the cause the first time.
func (t *tracer) share(key string, step *preview.Step, describe func() Cause) {
	cause := t.shared[key]
	if cause == nil {
		described := describe()
		cause = &described
		t.shared[key], t.causes = cause, append(t.causes, cause)
	}
	cause.direct = append(cause.direct, step)
}

func (t *tracer) follows(step, upstream *preview.Step) {
	t.followers[upstream] = append(t.followers[upstream], step)
}

// hidden reports whether a step is one that `pulumi preview` itself does not show.
func hidden(step *preview.Step) bool { return step.Old != nil && step.Old.IsDefaultProvider() }

// budgetPerStep bounds the work of listing a resource under each cause above it, which on a long chain
// of causes is quadratic. Past it, a cause's list stops at the next causes, whose own lists go on from there.
const budgetPerStep, leastBudget = 4, 100_000

func (t *tracer) finish() []*Cause {
	t.budget = leastBudget + budgetPerStep*len(t.Steps)
	isCause, explained := map[*preview.Step]bool{}, map[*preview.Step]bool{}
	for _, cause := range t.causes {
		isCause[cause.origin] = true
	}
	for _, followers := range t.followers {
		dataFirst(followers)
	}
	for _, cause := range t.causes {
		t.listAffected(cause, isCause, explained)
	}
	// Only a loop of links leaves a step without a root.
	for _, step := range t.Steps {
		if step.Destructive() && !hidden(step) && !explained[step] {
			t.listAffected(t.unexplained(step), isCause, explained)
		}
	}
	rank := func(c *Cause) int {
		if c.HoldsData {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(t.causes, func(a, b *Cause) int { return cmp.Compare(rank(a), rank(b)) })
	t.adviseRenames()
	t.adviseRemovals()
	return t.causes
}

func dataFirst(steps []*preview.Step) {
	data := slices.DeleteFunc(slices.Clone(steps), func(step *preview.Step) bool { return !HoldsData(step.URN) })
	rest := slices.DeleteFunc(slices.Clone(steps), func(step *preview.Step) bool { return HoldsData(step.URN) })
	copy(steps, append(data, rest...))
}

func (t *tracer) listAffected(cause *Cause, isCause, explained map[*preview.Step]bool) {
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
	dataFirst(cause.direct)
	push(cause.direct, 1)
	push(t.followers[cause.origin], 1)
	seen := map[*preview.Step]bool{cause.origin: true}
	explained[cause.origin] = true
	cause.HoldsData = (cause.Action == preview.Replace || cause.Action == preview.Delete) && HoldsData(cause.URN)
	for len(stack) > 0 {
		next := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[next.step] {
			continue
		}
		seen[next.step] = true
		if t.budget--; next.step.Destructive() && !hidden(next.step) {
			data := HoldsData(next.step.URN)
			cause.Affected = append(cause.Affected, Affected{next.step.URN, next.step.Action, next.depth, data})
			cause.HoldsData = cause.HoldsData || data
			next.depth++
		}
		if t.budget > 0 || !isCause[next.step] && !explained[next.step] {
			push(t.followers[next.step], next.depth)
		}
		explained[next.step] = true
	}
}

func (t *tracer) unexplained(step *preview.Step) *Cause {
	return t.addCause(step, Cause{
		Kind: "unexplained", Verdict: NoVerdict,
		Message:  "the preview gives no reason that can be traced",
		Advice:   "Read this resource's diff. A `--replace` flag, a transform or the provider itself can ask for a replacement.",
		Commands: []suggest.Command{suggest.Pulumi("preview", "--diff", "--target", string(step.URN))},
	})
}
