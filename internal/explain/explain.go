// Package explain traces the replacements and deletions of a preview to their root causes.
//
// The tracer works in three passes.
//
//  1. It pairs deletes with creates that look like one resource under two URNs (pair.go).
//  2. It looks at each step alone. A step has a cause of its own, such as a changed property or a taint; or it follows
//     another step, as when an input comes from a resource that is replaced; or both. An update can follow too, and
//     so pass a cause on. The results are a list of causes and a graph of followers (replace.go, delete.go).
//  3. It walks that graph from each cause, to list the resources that the cause affects (affected.go). A step that no
//     walk reaches becomes an unexplained cause, so that none is left out.
//
// Advice that depends on the other causes is added last: the commands for renames and removals.
// The tracer does not guess. Where the preview does not show enough, the verdict says so.
package explain

import (
	"errors"
	"slices"
	"sync"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/nature"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// A tracer works out why each step of one preview happens.
type tracer struct {
	*preview.Preview
	state     *snapshot.Snapshot // may be nil
	mask      *mask.Masker
	holdsData func(snapshot.URN) bool
	findings  func() map[[2]string]doctor.Finding // the first of the state for each check and URN, scanned on demand

	causes    []*Cause
	removals  []*Cause                          // those of the kind "removed"
	shared    map[string]*Cause                 // those that many steps may have in common
	followers map[*preview.Step][]*preview.Step // the steps that happen because of each step
	renames   map[*preview.Step]*preview.Step   // from the create to the delete, and back
	destroy   *Cause                            // the one cause of a destroy, once a step has it
	shape     runShape
	versions  map[[2]snapshot.URN]versionChange // between two providers, once looked up

	pairing    *pairing
	successors func() successorIndex

	// What makes up for the gaps of a text.
	entries   map[*preview.Step]*snapshot.Resource
	sourcesOf func() sourceIndex
	suspects  func() providerSuspects
}

// newTracer calls scan at most once, and only with a state.
func newTracer(p *preview.Preview, state *snapshot.Snapshot, scan func() []doctor.Finding) *tracer {
	t := &tracer{
		Preview:   p,
		state:     state,
		holdsData: nature.HoldsData,
		mask:      mask.New(state).With(EntriesOf(p)),
		findings:  sync.OnceValue(func() map[[2]string]doctor.Finding { return indexFindings(state, scan) }),
		shared:    map[string]*Cause{},
		followers: map[*preview.Step][]*preview.Step{},
		shape:     shapeOf(p),
		versions:  map[[2]snapshot.URN]versionChange{},
		entries:   findEntries(p, state),
		suspects:  sync.OnceValue(func() providerSuspects { return findSuspects(p) }),
	}
	t.pairing = pairRenames(p, state, t.stored)
	t.renames, t.successors = t.pairing.steps(), sync.OnceValue(t.pairing.indexSuccessors)
	t.sourcesOf = sync.OnceValue(t.indexSources)
	return t
}

// Options are what the user's configuration adds. The zero value is fine.
type Options struct {
	Scan doctor.Options
	// HoldsData, if set, takes the place of the built-in list.
	HoldsData func(snapshot.URN) bool
}

// Traced is what a preview replaces and deletes, and why.
type Traced struct {
	Causes  []*Cause
	Changes []Change
	// hidesData is set if a resource that holds data may be deleted without a step.
	hidesData bool
}

// Explain traces every replacement and deletion. state, which may be nil, makes the answers sharper.
// Causes with a hazard come first, then those that affect data. The commands work in the order of the causes.
func Explain(p *preview.Preview, state *snapshot.Snapshot, options Options) (Traced, error) {
	t := newTracer(p, state, func() []doctor.Finding { return guard.Scan(state, options.Scan) })
	if options.HoldsData != nil {
		t.holdsData = options.HoldsData
	}
	if len(t.entries) == 0 && !sameStack(p, state) {
		return Traced{}, errors.New("the preview and the state are of different stacks")
	}
	for _, step := range p.Steps {
		t.trace(step)
	}
	t.tracePendingDeletes()
	t.listAffected()
	t.addRenameHazards()
	t.findHazards()
	putFirst(t.causes, func(c *Cause) bool { return c.HoldsData })
	putFirst(t.causes, func(c *Cause) bool { return len(c.Hazards) > 0 })
	t.adviseRemovals()
	t.adviseDestroy()
	t.adviseRenames()
	t.mentionVersions()
	for _, cause := range t.causes {
		cause.dropStandIns()
	}
	return Traced{t.causes, t.listChanges(), slices.ContainsFunc(earlyDeletes(p, state), t.holdsData)}, nil
}

// trace finds the causes of one step, and the steps that it follows.
func (t *tracer) trace(step *preview.Step) {
	isText := t.Form.IsText()
	switch {
	case step.Action == preview.Replace && t.traceEntry(step):
	case step.Action == preview.Replace && isText:
		t.traceTextReplace(step)
	case step.Action == preview.Replace:
		t.traceReplace(step)
	case step.Action == preview.Delete:
		t.traceDelete(step)
	case step.Action == preview.Update && isText:
		t.traceTextUpdate(step)
	case step.Action == preview.Update:
		t.traceUpdate(step)
	}
}

// sameStack reports whether the preview may be of the state's stack. It may if either of the two shows nothing.
func sameStack(p *preview.Preview, state *snapshot.Snapshot) bool {
	showsStack := func(step *preview.Step) bool { return !preview.IsStandIn(step.URN) }
	if state == nil || len(state.Resources) == 0 || !slices.ContainsFunc(p.Steps, showsStack) {
		return true
	}
	return slices.ContainsFunc(p.Steps, func(step *preview.Step) bool {
		if parts := step.URN.Parts(); parts.Stack == state.Stack && parts.Project == state.Project {
			return true
		}
		return step.Old != nil && state.First(step.Old.URN) != nil
	})
}

// EntriesOf returns the old and new states of a preview's steps, for a masker to know their secrets. Some are nil.
func EntriesOf(p *preview.Preview) []*snapshot.Resource {
	var entries []*snapshot.Resource
	for _, step := range p.Steps {
		entries = append(entries, step.Old, step.New)
	}
	return entries
}

func indexFindings(state *snapshot.Snapshot, scan func() []doctor.Finding) map[[2]string]doctor.Finding {
	findings := map[[2]string]doctor.Finding{}
	if state != nil {
		for _, f := range slices.Backward(scan()) {
			findings[[2]string{f.Check, f.URN}] = f
		}
	}
	return findings
}

// finding returns what a check finds for a resource of the state, or the zero Finding.
func (t *tracer) finding(check string, urn snapshot.URN) doctor.Finding {
	return t.findings()[[2]string{check, string(urn)}]
}

// addCause records a cause that lies in the step's own resource.
func (t *tracer) addCause(step *preview.Step, cause Cause) *Cause {
	cause.URN = step.URN
	cause.Action = step.Action
	cause.Protected = t.isProtected(step)
	cause.origin = step
	t.causes = append(t.causes, &cause)
	return &cause
}

// addToSharedCause records that a step is due to a cause that lies in a resource which is not itself replaced.
// newCause is called for the first step with each key.
func (t *tracer) addToSharedCause(key string, step *preview.Step, newCause func() Cause) {
	cause := t.shared[key]
	if cause == nil {
		cause = new(newCause())
		t.shared[key] = cause
		t.causes = append(t.causes, cause)
	}
	cause.direct = append(cause.direct, step)
}

func (t *tracer) addUnexplained(step *preview.Step) *Cause {
	return t.addCause(step, Cause{
		Kind:    "unexplained",
		Verdict: NoVerdict,
		Message: "the preview does not show a reason for this step",
		Advice: "Read this resource's diff. " +
			"A `--replace` flag, a transform or the provider itself can ask for a replacement.",
		Commands: []suggest.Command{suggest.Pulumi("preview", "--diff", "--target", string(step.URN))},
	})
}
