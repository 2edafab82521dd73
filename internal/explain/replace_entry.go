package explain

import (
	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// traceEntry finds the replacements that the engine decides on whatever the inputs are, and reports whether this is
// one. It needs neither reasons nor values, so it serves every form.
func (t *tracer) traceEntry(step *preview.Step) bool {
	old := t.stored(step)
	switch {
	case step.Withheld:
		t.traceWithheld(step)
	case step.Imported:
		t.addImportCause(step)
	case t.isResumed(step):
		t.addPendingReplacementCause(step)
	case old.External || step.New.External:
		t.addOwnershipCause(step)
	case t.changesNature(step):
		t.addComponentCause(step)
	default:
		return false
	}
	return true
}

// isResumed reports whether an earlier update is known to have deleted the object of a replacement.
// The mark in the step's own old state does not show that: a preview sets it on all that it deletes first.
func (t *tracer) isResumed(step *preview.Step) bool {
	entry := t.stored(step)
	return step.Resumed || entry != step.Old && entry.PendingReplacement
}

func (t *tracer) addPendingReplacementCause(step *preview.Step) {
	t.addCause(step, Cause{
		Kind:    "pending-replacement",
		Verdict: Real,
		Message: "an earlier update deleted the object to replace it, and stopped before it created the new one. " +
			"This step only creates it",
		Advice: "Let the update run, because no change of the program brings the old object back. " +
			"Do not clear pendingReplacement in the state: Pulumi would then believe that the object exists.",
	})
}

func (t *tracer) addImportCause(step *preview.Step) {
	old := t.stored(step)
	cause := Cause{
		Kind:    "import-option",
		Verdict: Real,
		Message: "the ID in the option import is not the one that the state records, " +
			"so Pulumi imports that object in place of the resource's own",
		Advice: "If the resource should keep its object, remove the option import from it in the program. " +
			"The option is only needed until the first update.",
	}
	if asked := step.New.Entry.Get("importID"); asked.IsString() {
		path, recorded := property.Keys("id"), old.Entry.Get("importID")
		if recorded.IsEmpty() {
			recorded = old.Entry.Get("id")
		}
		was := t.mask.Value(path, recorded, old)
		cause.Properties = []PropertyChange{{"import", was, t.mask.Value(path, asked, old, step.New)}}
	}
	switch {
	case !old.IsManaged():
		cause.Message = "the option import makes Pulumi manage an object in place of an entry that owned none. " +
			"No object is created or deleted"
		cause.Advice = "If the stack should not manage the object, remove the option import, and undo that change."
	case old.RetainOnDelete:
		cause.Message += ". It has retainOnDelete, so no object is deleted"
	case identity.SameID(old, step.New):
		cause.Message += ". Both IDs lead to one object"
	case step.New.ID == "":
		cause.Message += ", which it deletes. If both IDs lead to one object, no object is left"
	default:
		cause.Message += ", which it deletes"
	}
	t.addCause(step, cause)
}

// addOwnershipCause explains a resource that the program used to read with get and now declares, or the reverse.
func (t *tracer) addOwnershipCause(step *preview.Step) {
	cause := Cause{
		Kind:    "ownership-changed",
		Verdict: Real,
		Message: "the program used to read this resource with get, and now declares it. " +
			"Pulumi creates a new object, and leaves the old one alone",
		Advice: "To manage the object that exists, give the resource the option import with that object's ID.",
	}
	if step.New.External {
		cause.Message = "the program used to declare this resource, and now reads another object with get. " +
			"Pulumi deletes the object that it has managed until now"
		cause.Advice = "To keep using that object, give get exactly the ID that the state has."
		path, old := property.Keys("id"), t.stored(step)
		show := func(id property.Value) string { return t.mask.Value(path, id, old, step.New) }
		cause.Properties = []PropertyChange{{"id", show(old.Entry.Get("id")), show(step.New.Entry.Get("id"))}}
	}
	t.addCause(step, cause)
}

// changesNature reports whether a resource gains or loses its provider. A component mostly has none.
func (t *tracer) changesNature(step *preview.Step) bool {
	if t.Form.IsText() { // which shows a change of the provider, but not what a resource is
		entry := t.entries[step]
		hadNone := entry != nil && !entry.Custom && entry.Provider == ""
		return hadNone && showsKey(step, "provider") || step.Old.Provider == "" && step.New.Provider != ""
	}
	gainsOrLoses := (step.Old.Provider == "") != (step.New.Provider == "")
	isOfComponent := !step.Old.Custom && gainsOrLoses && isReason(step, "provider")
	return step.Old.Custom != step.New.Custom || isOfComponent
}

const importIfItExists = "If the new resource's object exists already, " +
	"give the resource the option import with that object's ID. Otherwise let the update run."

func (t *tracer) addComponentCause(step *preview.Step) {
	old := t.stored(step)
	cause := Cause{Kind: "component-changed", Verdict: Real}
	switch {
	case t.Form.IsText():
		cause.Message = "the state has a component here, and it now gets a provider, as a custom resource has. " +
			"The component had no object, so none is deleted"
		cause.Advice = importIfItExists
	case old.Custom:
		cause.Message = "the state has a custom resource here, and the program now declares a component, " +
			"which has no object. Pulumi deletes the old object"
		cause.Advice = "If you did not mean that, declare the resource as before, and give the component its own URN."
		if !old.Protect && !old.RetainOnDelete {
			cause.Advice += " To keep the object in the cloud but stop managing it, first mark it as retained."
			cause.Commands = []suggest.Command{suggest.Doctor("edit", "retain", "--urn", string(old.URN), "--write")}
		}
	case step.New.Custom:
		cause.Message = "the state has a component here, and the program now declares a custom resource. " +
			"Pulumi creates an object for it. The component had none, so none is deleted"
		cause.Advice = importIfItExists
	default:
		cause.Message = "the component gains or loses a provider. It has no object, so only its entry is replaced"
		cause.Advice = "This step is harmless. Read what happens to the component's children."
	}
	t.addCause(step, cause)
}

// traceWithheld explains a replacement of which only Pulumi's refusal tells, as far as the state can.
func (t *tracer) traceWithheld(step *preview.Step) {
	if root := t.Step(step.PartOf); root != nil && root != step {
		t.follow(step, root)
		return
	}
	if t.traceStoredFault(step) {
		return
	}
	t.addCause(step, Cause{
		Kind:    "unexplained",
		Verdict: NoVerdict,
		Message: "this replacement reaches a protected resource, so Pulumi stopped before it showed what changes",
		Advice: "Let explain run the preview itself. With Pulumi 3.256 or later it then sees the whole plan, " +
			"and the protection stays as it is.",
		Commands: []suggest.Command{suggest.Doctor("explain")},
	})
}

// traceStoredFault reports whether the state alone has a reason for which any update replaces a resource.
func (t *tracer) traceStoredFault(step *preview.Step) bool {
	entry := t.stored(step)
	if entry.Taint {
		t.addTaintedCause(step)
	}
	lost := t.finding(checkid.AutonameMissing, entry.URN)
	path, err := property.ParsePath(lost.Path)
	isLost := lost.Severity == doctor.Error && err == nil && len(path) > 1
	if isLost {
		t.addNameCause(step, []property.Path{path[1:]}).Properties = nil
	}
	return entry.Taint || isLost
}
