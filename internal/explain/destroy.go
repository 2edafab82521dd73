package explain

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// A destroy and a refresh show deletions that the program has no part in.

// isDestroy reports whether a run is a destroy. One that does not say so shows it by deleting the root.
// A renamed project does that too, but creates another.
func isDestroy(p *preview.Preview) bool {
	if anyHas(p.Steps, preview.Create) || anyHas(p.Steps, preview.Replace) {
		return false
	}
	deletesRoot := func(step *preview.Step) bool { return step.Action == preview.Delete && isRoot(step) }
	return p.Command == preview.DestroyCommand || slices.ContainsFunc(p.Steps, deletesRoot)
}

func isRoot(step *preview.Step) bool { return step.URN.IsRoot() }

// traceDestroyed puts a deletion in the one tree of a destroy.
func (t *tracer) traceDestroyed(step *preview.Step) {
	if t.destroy == nil {
		t.destroy = t.addDestroyCause(step)
	}
	switch parent := t.deletedParent(step); {
	case step == t.destroy.origin:
	case parent != nil && parent != step:
		t.follow(step, parent)
	default:
		t.destroy.direct = append(t.destroy.direct, step)
	}
}

// addDestroyCause blames the stack's root, whether or not the destroy spares it. step is any of the deletions.
func (t *tracer) addDestroyCause(step *preview.Step) *Cause {
	cause := Cause{
		Kind:    "destroy",
		Verdict: Real,
		Message: "this is a destroy, which deletes resources whatever the program says",
		Advice:  "If you did not mean to destroy them, do not run the destroy. To deploy the program, run an update.",
	}
	if i := slices.IndexFunc(t.Steps, isRoot); i >= 0 && t.Steps[i].Action == preview.Delete {
		return t.addCause(t.Steps[i], cause)
	}
	parts := step.URN.Parts()
	parts.Ancestry, parts.Type, parts.Name = "", snapshot.RootType, parts.Project+"-"+parts.Stack
	if preview.IsStandIn(step.URN) {
		parts.Name = "stack"
	}
	cause.URN, cause.Action = parts.URN(), preview.Same
	t.causes = append(t.causes, &cause)
	return &cause
}

// adviseDestroy says how to keep the objects, if the destroy is of the whole stack and protection does not stop it.
func (t *tracer) adviseDestroy() {
	cause := t.destroy
	if cause == nil || cause.origin == nil || cause.ReachesProtected() {
		return
	}
	if slices.ContainsFunc(cause.Affected, func(a Affected) bool { return t.losesObject(t.Step(a.URN)) }) {
		cause.Advice += " To empty the stack but keep its objects in the cloud, first mark them as retained."
		cause.Commands = []suggest.Command{suggest.Doctor("edit", "retain", "--under", string(cause.URN), "--write")}
	}
}

// addGoneCause explains a deletion that only records what a refresh found.
func (t *tracer) addGoneCause(step *preview.Step) {
	cause := Cause{
		Kind:    "gone",
		Verdict: Real,
		Message: "the refresh did not find the object in the cloud, so it drops the resource from the state. " +
			"It deletes no object",
		Advice: "If the object should exist, do not accept the refresh. Check the provider's credentials, account " +
			"and region: in the wrong place it finds nothing. If the object really is gone, accept the refresh. " +
			"The next update then creates a new, empty one.",
	}
	if t.Form == preview.Digest && t.Command != preview.RefreshCommand {
		cause.Verdict = Uncertain
		cause.Message = "no program ran, as in a refresh with --target, which drops a resource whose object it does " +
			"not find. A destroy with --target in an older Pulumi looks the same, and does delete the object"
		cause.Advice = "First check that the command is a refresh. " + cause.Advice
	}
	t.addCause(step, cause)
}

// mayBeRefreshed reports whether a deletion in a text may be what a refresh found. Without its heading, the diff of a
// refresh differs only in that it lists no inputs.
func (t *tracer) mayBeRefreshed(step *preview.Step) bool {
	return t.Form == preview.Diff && t.Command == preview.UnknownCommand && !t.shape.makesObjects &&
		step.Old.ID != "" && step.Old.Inputs.IsEmpty()
}
