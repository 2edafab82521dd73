package explain

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// traceDelete finds whether a resource is renamed, is deleted along with another, or was removed from the program.
func (t *tracer) traceDelete(step *preview.Step) {
	if isHidden(step) {
		return
	}
	parent := t.deletedParent(step)
	if t.renames[step] != nil {
		t.traceRename(step, parent)
		return
	}
	found := parent != nil && t.followsDeletedParent(step, parent)
	if found {
		t.follow(step, parent)
	}
	for _, other := range t.linked(step, snapshot.DeletedWithLink) {
		if other.Destructive() {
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

// addRemovedCause leaves the commands to adviseRemovals, as they depend on what the cause affects.
func (t *tracer) addRemovedCause(step *preview.Step) {
	cause := Cause{
		Kind:    "removed",
		Verdict: Real,
		Message: "the resource is no longer in the program",
		Advice:  "If you did not mean to remove the resource, put it back in the program.",
	}
	if t.stored(step).RetainOnDelete {
		cause.Message += ". It has retainOnDelete, so its object stays in the cloud"
	}
	t.removals = append(t.removals, t.addCause(step, cause))
}

// adviseRemovals says how to keep the objects of a resource that is removed, and of its descendants.
func (t *tracer) adviseRemovals() {
	for _, cause := range t.removals {
		retain := func(selector string) {
			command := suggest.Doctor("edit", "retain", selector, string(cause.URN), "--write")
			cause.Commands = append(cause.Commands, command)
		}
		isLostDescendant := func(a Affected) bool {
			return strings.HasPrefix(a.URN.Parts().Ancestry+"$", cause.URN.ChildAncestry()+"$") && t.losesObject(a.URN)
		}
		if t.losesObject(cause.URN) {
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
}

// losesObject reports whether the step of a resource deletes an object that the program no longer has under any URN.
func (t *tracer) losesObject(urn snapshot.URN) bool {
	step := t.Step(urn)
	isRemoved := step.Action == preview.Delete && t.renames[step] == nil
	return isRemoved && step.Old.IsManaged() && !t.stored(step).RetainOnDelete
}
