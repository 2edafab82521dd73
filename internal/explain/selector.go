package explain

import (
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
	if kind, ok := kube.ParseType(step.New.Type); !ok || !kind.HasImmutableSelector() {
		return false
	}
	stated := step.Old.Inputs.At(selectorPath)
	if copied := step.Old.Outputs.Get(snapshot.InputsCopy); copied.IsObject() && !isMasked(copied) {
		stated = copied.At(selectorPath)
	}
	return !stated.IsSet() && step.New.Inputs.At(selectorPath).IsSet() && step.Old.Outputs.At(selectorPath).IsSet()
}

func (t *tracer) addSelectorCause(step *preview.Step) {
	live, stated := step.Old.Outputs.At(selectorPath), step.New.Inputs.At(selectorPath)
	fix := suggest.Doctor("fix", "--include-review", "--only", checkid.KubernetesDefaultedSelector,
		"--urn", string(step.Old.URN), "--write")
	cause := Cause{
		Kind: "defaulted-selector",
		Message: "the selector causes this replacement, not the apiVersion. " +
			"Kubernetes filled in spec.selector when it created the object, and now the program states a selector. ",
		Properties: []PropertyChange{t.render(step, property.Difference{Path: selectorPath, Old: live, New: stated})},
	}
	switch {
	case stated.HoldsUnknown() || isMasked(stated) || isMasked(live):
		cause.Verdict = Uncertain
		cause.Message += "The preview does not show whether the two are equal"
		cause.Advice = "If they are equal, record the live selector in the state. That avoids the replacement."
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
	t.addCause(step, cause)
}
