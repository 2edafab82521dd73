package explain

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

var selectorPath = property.Keys("spec", "selector")

// hasDefaultedSelector reports whether a reason is a workload's selector that the server filled in, as old versions of
// the API did, and that the program now states.
func hasDefaultedSelector(step *preview.Step, path property.Path) bool {
	if !path.HasPrefix(selectorPath) {
		return false
	}
	return statesNewSelector(step.Old, step.New) && step.Old.Outputs.At(selectorPath).IsSet()
}

// statesNewSelector reports whether the program gives a workload a selector, and did not before.
func statesNewSelector(old, planned *snapshot.Resource) bool {
	if kind, ok := kube.ParseType(planned.Type); !ok || !kind.HasImmutableSelector() {
		return false
	}
	stated := old.Inputs.At(selectorPath)
	if copied := old.Outputs.Get(snapshot.InputsCopy); copied.IsObject() && !isMasked(copied) {
		stated = copied.At(selectorPath)
	}
	return !stated.IsSet() && planned.Inputs.At(selectorPath).IsSet()
}

// gainsSelector is hasDefaultedSelector for a diff. Every workload has a selector, so one that appears was defaulted.
func (t *tracer) gainsSelector(step *preview.Step) bool {
	addsIt := slices.ContainsFunc(step.Changes, func(change property.Difference) bool {
		return change.Path.HasPrefix(selectorPath) || selectorPath.HasPrefix(change.Path)
	})
	return addsIt && statesNewSelector(t.stored(step), step.New)
}

// oldWorkloadURN returns the URN that the state has for a workload. Text shows only the new one, and both apiVersions.
func (t *tracer) oldWorkloadURN(step *preview.Step) snapshot.URN {
	old := t.stored(step)
	apiVersion := old.Inputs.Get("apiVersion").Text()
	if !t.Form.IsText() || t.entries[step] != nil || !strings.Contains(apiVersion, "/") {
		return old.URN
	}
	kind, _ := kube.ParseType(step.New.Type)
	parts := step.URN.Parts()
	parts.Type = "kubernetes:" + apiVersion + ":" + kind.Kind
	return parts.URN()
}

// comesWithSelector reports whether a path changes whenever a workload moves to the API that asks for a selector.
func comesWithSelector(path property.Path) bool {
	return path.HasPrefix(selectorPath) || selectorPath.HasPrefix(path) || path[0].Key == "apiVersion"
}

func (t *tracer) addSelectorCause(step *preview.Step) *Cause {
	live, stated := t.stored(step).Outputs.At(selectorPath), step.New.Inputs.At(selectorPath)
	oldURN := t.oldWorkloadURN(step)
	fix := suggest.Doctor("fix", "--include-review", "--only", checkid.KubernetesDefaultedSelector,
		"--urn", string(oldURN), "--write")
	cause := Cause{
		Kind: "defaulted-selector",
		Message: "the selector causes this replacement, not the apiVersion. " +
			"Kubernetes filled in spec.selector when it created the object, and now the program states a selector. ",
	}
	change := t.render(step, property.Difference{Path: selectorPath, Old: live, New: stated})
	if !live.IsSet() {
		change.Old = notShown
	}
	if !stated.IsSet() {
		change.New = notShown
	}
	cause.Properties = []PropertyChange{change}
	switch {
	case !live.IsSet(), !stated.IsSet(), stated.HoldsUnknown() || isMasked(stated) || isMasked(live):
		cause.Verdict = Uncertain
		cause.Message += "The preview does not show whether the two are equal"
		cause.Advice = "Record the live selector in the state. If the two are equal, that avoids the replacement."
		cause.Commands = []suggest.Command{fix}
	case property.Equal(live, stated):
		cause.Verdict = Damage
		cause.Message += "The two are equal, so the replacement can be avoided"
		cause.Advice = "Record the live selector in the state."
		cause.Commands = []suggest.Command{fix}
	default:
		cause.Verdict = Real
		cause.Message += "The two differ, and a selector cannot be changed in place"
		cause.Advice = "To keep the workload, state the live selector in the program, and run explain again."
	}
	if kind, ok := kube.ParseType(oldURN.Parts().Type); ok {
		if _, isGone := kind.Removal(); isGone {
			cause.Advice += " Do not refresh the stack before its next update. Current clusters do not serve the old " +
				"apiVersion, so a refresh would drop the workload from the state."
		}
	}
	return t.addCause(step, cause)
}
