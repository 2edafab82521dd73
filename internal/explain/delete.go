package explain

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// traceDelete finds why a resource leaves the state.
func (t *tracer) traceDelete(step *preview.Step) {
	switch {
	case isHidden(step):
	case step.Refreshed || t.Command == preview.RefreshCommand:
		t.addGoneCause(step)
	case t.shape.isDestroy:
		t.traceDestroyed(step)
	default:
		t.traceRemoval(step)
	}
}

// traceRemoval finds whether a resource is renamed, is deleted along with another, or was removed from the program.
func (t *tracer) traceRemoval(step *preview.Step) {
	parent := t.deletedParent(step)
	if t.renames[step] != nil {
		t.traceRename(step, parent)
		return
	}
	found := parent != nil && t.followsDeleted(step, parent)
	if found {
		t.follow(step, parent)
	}
	for _, other := range t.linked(step, snapshot.DeletedWithLink) {
		if other.Action == preview.Replace || other.Action == preview.Delete && t.followsDeleted(step, other) {
			t.follow(step, other)
			found = true
		}
	}
	if !found {
		t.addRemovedCause(step)
	}
}

// deletedParent returns the step that deletes the resource's parent, or nil.
func (t *tracer) deletedParent(step *preview.Step) *preview.Step {
	if parent := t.Step(t.stored(step).Parent); parent != nil && parent.Action == preview.Delete {
		return parent
	}
	return nil
}

// A preview does not run an apply whose value is unknown, so it misses the resources that are declared inside one.
// An update with --target is no way to tell: its own preview fails on the same deletion.
const madeInApply = "A resource that the program declares inside an apply looks the same, " +
	"while the value of that apply is unknown. To tell, look for the resource in the program: " +
	"if it is still there, the update will not remove it."

// addRemovedCause leaves the commands to adviseRemovals, as they depend on what the cause affects.
func (t *tracer) addRemovedCause(step *preview.Step) *Cause {
	cause := Cause{
		Kind:    "removed",
		Verdict: Real,
		Message: "the resource is no longer in the program",
		Advice:  "If you did not mean to remove the resource, put it back in the program.",
	}
	if t.isRetained(step) {
		cause.Message += ". It has retainOnDelete, so its object stays in the cloud"
	} else if t.stored(step).RetainOnDelete {
		cause.Message += ". The state has retainOnDelete for it and the preview does not, so one of them is out of date"
	}
	if t.mayBeRefreshed(step) {
		cause.Verdict = Uncertain
		cause.Message += ". Or the text is from a refresh, which shows an object that is gone in the same way"
	}
	added := t.addCause(step, cause)
	t.removals = append(t.removals, added)
	return added
}

// isRetained needs both the preview and the state to say so, as either may be the older.
func (t *tracer) isRetained(step *preview.Step) bool {
	return step.Old.RetainOnDelete && t.stored(step).RetainOnDelete
}

// adviseRemovals completes the advice for the resources that are removed.
func (t *tracer) adviseRemovals() {
	for _, cause := range t.removals {
		if !cause.ReachesProtected() { // or Pulumi refuses the deletion, retained or not
			t.adviseRetaining(cause)
		}
		// One that is deleted along with a replacement loses its object wherever it is declared.
		if t.shape.hasUnknowns && t.Step(cause.URN) == cause.origin {
			cause.Advice += " " + madeInApply
		}
	}
}

// adviseRetaining says how to keep the objects of a resource that is removed, and of its descendants.
func (t *tracer) adviseRetaining(cause *Cause) {
	retain := func(selector string) {
		command := suggest.Doctor("edit", "retain", selector, string(cause.URN), "--write")
		cause.Commands = append(cause.Commands, command)
	}
	isLostDescendant := func(a Affected) bool {
		isDescendant := strings.HasPrefix(a.URN.Parts().Ancestry+"$", cause.URN.ChildAncestry()+"$")
		return isDescendant && t.losesObject(t.Step(a.URN))
	}
	if t.losesObject(cause.origin) {
		retain("--urn")
	}
	switch {
	case slices.ContainsFunc(cause.Affected, isLostDescendant):
		retain("--under")
		cause.Advice += " To keep the objects in the cloud but stop managing them, first mark them as retained."
	case cause.Commands != nil:
		cause.Advice += " To keep the object in the cloud but stop managing it, first mark it as retained."
	}
}

// losesObject reports whether a step deletes an object that the program no longer has under any URN.
func (t *tracer) losesObject(step *preview.Step) bool {
	isRemoved := step.Action == preview.Delete && t.renames[step] == nil
	return isRemoved && t.stored(step).IsManaged() && !t.stored(step).RetainOnDelete
}
