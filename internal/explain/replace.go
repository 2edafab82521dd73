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
	byFailure := t.traceInitErrors(step)
	byProvider := t.traceProviderOf(step)
	byProperty := t.traceProperties(step)
	byLink := t.traceReplaceLinks(step)
	switch {
	case byOption, byFailure, byProvider, byProperty, byLink:
	case len(step.Reasons) == 0 && t.traceWithoutReasons(step):
	default:
		t.describeGap(step, t.addUnexplained(step))
	}
}

// traceReplaceLinks reports whether the resource is replaced because of its replaceWith or deletedWith.
func (t *tracer) traceReplaceLinks(step *preview.Step) bool {
	replacedWith := t.followReplaced(step, t.linked(step, snapshot.ReplaceWithLink))
	deletedWith := t.followReplaced(step, t.linked(step, snapshot.DeletedWithLink))
	if replacedWith || deletedWith {
		return true
	}
	// Without the link, the engine's reason still shows that there is one.
	isLinked := hasEngineReason(step, "replaceWith") || hasEngineReason(step, "deletedWith")
	return isLinked && t.followOnly(step, t.shape.replacedInOwnRight)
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

// traceOptions reports whether a taint, a flag or a replacementTrigger asks for the replacement.
func (t *tracer) traceOptions(step *preview.Step) bool {
	old := t.stored(step)
	if old.Taint || step.Old.Taint {
		t.addTaintedCause(step)
		return true
	}
	if hasEngineReason(step, "id") {
		t.addCause(step, Cause{
			Kind:    "replace-flag",
			Verdict: Real,
			Message: "the command names this resource with --replace or --target-replace, so no input is the cause",
			Advice:  "If it should not be replaced, take that flag out of the command, which may be in a CI job.",
		})
		return true
	}
	was, is := step.Old.Trigger, step.New.Trigger
	if !is.HoldsUnknown() && (!was.IsSet() || !is.IsSet() || property.Equal(was, is)) {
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
	if !was.IsSet() {
		cause.Message = "the resource gets its first replacementTrigger, which is unknown during the preview. " +
			"The real update does not replace a resource for its first trigger"
		cause.Advice = "To see what else changes, take the trigger out of the program, and run explain again."
	}
	t.addCause(step, cause)
	return true
}

// initErrorReason is the engine's reason where replaceOnChanges covers the failure of an earlier create or update.
const initErrorReason = "#initerror"

// traceInitErrors reports whether the resource is replaced because it never became ready.
func (t *tracer) traceInitErrors(step *preview.Step) bool {
	if !isReason(step, initErrorReason) {
		return false
	}
	t.addCause(step, Cause{
		Kind:    "init-errors",
		Verdict: Real,
		Message: "the object did not become ready in an earlier update, " +
			"and the resource's option replaceOnChanges asks for a replacement in that case too",
		Advice: "To try an update in place instead, list only properties in replaceOnChanges, and no wildcard.",
	})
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
