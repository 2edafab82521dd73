package explain

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

// The engine has few ways to a replacement that has no reasons. Beside those of traceEntry, it takes a resource along
// with one that it deletes first, resumes a pending replacement, obeys a trigger, or reports a provider's own step.

// traceWithoutReasons reports whether one of those ways explains a replacement in JSON.
func (t *tracer) traceWithoutReasons(step *preview.Step) bool {
	switch {
	case t.isView(step):
		return t.traceView(step)
	case t.traceTakenAlong(step), t.followOldLinks(step), t.followChangedValues(step), t.followOnlyRoot(step):
	case step.Old.PendingReplacement && t.stored(step) == step.Old:
		t.addPendingReplacementCause(step)
	case t.mayHideTrigger(step):
		t.addCause(step, Cause{
			Kind:    "triggered",
			Verdict: Uncertain,
			Message: "the engine replaces the resource without asking its provider, as it does when the " +
				"replacementTrigger changes. Events do not show the trigger",
		}).adviseExactPreview()
	default:
		return false
	}
	return true
}

// followOldLinks finds what takes a resource along by a link that the program no longer has.
// The engine goes by the links in the state.
func (t *tracer) followOldLinks(step *preview.Step) bool {
	found := false
	for _, link := range t.stored(step).Links {
		other := t.Step(link.URN)
		takesAlong := link.Kind.Verified() && link.Kind != snapshot.DependencyLink && link.Kind != snapshot.ParentLink
		if takesAlong && other != nil && other != step && other.Order == preview.DeletesFirst {
			t.follow(step, other)
			found = true
		}
	}
	return found
}

// followChangedValues is traceTakenAlong where there are no links.
func (t *tracer) followChangedValues(step *preview.Step) bool {
	found := false
	if t.lacksLinks(step) && step.Order == preview.DeletesFirst {
		for _, change := range t.inputChanges(step) {
			found = t.followByValue(step, change) || found
		}
	}
	return found
}

// followOnlyRoot makes a step that is deleted first follow the only replacement that can have taken it along.
// That is for events, which show no links, and in which the state's links may be out of date.
func (t *tracer) followOnlyRoot(step *preview.Step) bool {
	isTakenAlong := t.Form == preview.Events && step.Order == preview.DeletesFirst && !t.stored(step).Trigger.IsSet()
	return isTakenAlong && t.followOnly(step, t.shape.deletedFirst)
}

// followOnly makes a step follow a candidate, unless there are several.
func (t *tracer) followOnly(step *preview.Step, candidates []*preview.Step) bool {
	return len(candidates) == 1 && candidates[0] != step && t.followReplaced(step, candidates)
}

// mayHideTrigger reports whether events show a replacement that only a trigger explains.
func (t *tracer) mayHideTrigger(step *preview.Step) bool {
	// Only a resource that is deleted first can have been taken along.
	hasNoOtherWay := step.Order == preview.CreatesFirst || t.stored(step).Trigger.IsSet()
	return t.Form == preview.Events && len(step.Diffs) == 0 && hasNoOtherWay
}

// isView reports whether a resource only shows an object that its parent's provider manages by itself.
// Events do not say so, but the engine itself replaces no component without a reason.
func (t *tracer) isView(step *preview.Step) bool {
	isViewLink := func(link snapshot.Link) bool { return link.Kind == snapshot.ViewLink }
	if slices.ContainsFunc(t.stored(step).Links, isViewLink) {
		return true
	}
	parent := t.Step(step.New.Parent)
	return t.Form == preview.Events && !step.New.Custom && parent != nil && parent.Resource().Custom
}

// traceView blames the inputs of a view that change, as its provider gives no reasons.
func (t *tracer) traceView(step *preview.Step) bool {
	if t.followReplaced(step, t.linked(step, snapshot.ParentLink)) {
		return true
	}
	var paths []property.Path
	for _, change := range t.inputChanges(step) {
		paths = append(paths, change.Path)
	}
	if paths == nil {
		return false
	}
	changes, names := t.describe(step, paths)
	owner := step.New.Parent.Name()
	t.addCause(step, Cause{
		Kind:       "property-changed",
		Verdict:    Real,
		Message:    "the provider of " + owner + " manages this object, and replaces it with a change of " + names,
		Properties: changes,
		Advice:     "If you did not mean that, give the inputs of the resource's parent their old values.",
	})
	return true
}

// describeGap says what little is known of a replacement that nothing explains.
func (t *tracer) describeGap(step *preview.Step, cause *Cause) {
	switch {
	case hasEngineReason(step, "replaceWith"), hasEngineReason(step, "deletedWith"):
		cause.Message = "the option " + t.pathWords(step.Reasons) + " ties this resource to one that is replaced, " +
			"but the preview does not show to which"
	case len(step.Reasons) > 0 && !isReason(step, "provider"):
		cause.Message = "the provider asks for the replacement because of " + t.pathWords(step.Reasons) +
			", but the preview shows no change there"
	case t.lacksLinks(step) && step.Order == preview.DeletesFirst:
		cause.Message = "another resource that is deleted first takes this one along, but events do not show which"
	}
}
