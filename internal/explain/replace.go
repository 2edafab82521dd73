package explain

import (
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// traceReplace records every reason for a replacement: removing only one of several would not prevent it.
func (t *tracer) traceReplace(step *preview.Step) {
	if step.New.IsProvider() {
		t.traceProvider(step)
		return
	}
	byOption := t.traceOptions(step)
	byProvider := t.traceProviderOf(step)
	byProperty := t.traceProperties(step)
	byLink := t.traceReplaceLinks(step)
	switch {
	case byOption, byProvider, byProperty, byLink:
	case len(step.Reasons) == 0 && t.traceTakenAlong(step):
	default:
		t.addUnexplained(step)
	}
}

// traceReplaceLinks reports whether the resource is replaced because of its replaceWith or deletedWith.
func (t *tracer) traceReplaceLinks(step *preview.Step) bool {
	replacedWith := t.followReplaced(step, t.linked(step, snapshot.ReplaceWithLink))
	deletedWith := t.followReplaced(step, t.linked(step, snapshot.DeletedWithLink))
	return replacedWith || deletedWith
}

// traceTakenAlong reports whether the source of an input, or else the parent, is replaced.
// A resource that is deleted before it is replaced takes its dependents along, and their steps give no reasons.
func (t *tracer) traceTakenAlong(step *preview.Step) bool {
	sources := t.inputSources(step)
	found := false
	for key := range step.New.Inputs.Members() {
		if t.followReplaced(step, sources[key]) {
			found = true
		}
	}
	return found || t.followReplaced(step, t.linked(step, snapshot.ParentLink))
}

// traceUpdate lets a cause reach through a resource that is only updated, to what is replaced behind it.
func (t *tracer) traceUpdate(step *preview.Step) {
	sources := t.inputSources(step)
	for _, path := range step.Diffs {
		t.followReplaced(step, sources[path[0].Key])
	}
}

// traceOptions reports whether a taint or a replacementTrigger asks for the replacement.
func (t *tracer) traceOptions(step *preview.Step) bool {
	old := t.stored(step)
	if old.Taint || step.Old.Taint {
		t.addTaintedCause(step)
		return true
	}
	was, is := step.Old.Trigger, step.New.Trigger
	if !was.IsSet() || !is.IsSet() || property.Equal(was, is) {
		return false
	}
	path := property.Keys("replacementTrigger")
	change := PropertyChange{path.String(), t.mask.Value(path, was, old), t.mask.Value(path, is, old, step.New)}
	cause := Cause{
		Kind:       "triggered",
		Verdict:    Real,
		Message:    "the resource's replacementTrigger changed, which tells Pulumi to replace it",
		Properties: []PropertyChange{change},
		Advice:     "If it should not be replaced, give the trigger its old value.",
	}
	if is.HoldsUnknown() {
		cause.Verdict = Uncertain
		cause.Message = "the resource's replacementTrigger is unknown during the preview. " +
			"The update replaces the resource if the trigger changes"
	}
	t.addCause(step, cause)
	return true
}

func (t *tracer) addTaintedCause(step *preview.Step) {
	t.addCause(step, Cause{
		Kind:     "tainted",
		Verdict:  Real,
		Message:  "the resource is marked as tainted, which tells Pulumi to replace it",
		Advice:   "If it should not be replaced, clear the taint.",
		Commands: []suggest.Command{suggest.Pulumi("state", "untaint", string(t.stored(step).URN))},
	})
}
