package explain

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

const nothingElseChanges = " Nothing needs to change in the program or the cloud."

// addNameCause adds the cause for generated names that the state has lost or has wrong.
func (t *tracer) addNameCause(step *preview.Step, paths []property.Path) *Cause {
	problem := "'s generated name is missing from the state's inputs, so the provider makes up a new one"
	if t.judgeName(step, paths[0]).Stale {
		problem = "'s generated name in the state's inputs is not the name that it really has"
	}
	changes, _ := t.describe(step, paths)
	cause := Cause{
		Kind:           "autoname-missing",
		Verdict:        Damage,
		Message:        "the " + nounFor(step.URN.Parts().Type) + problem,
		Properties:     changes,
		generalMessage: "the resource" + problem,
	}
	if fix, possible := t.nameRepair(step, paths); possible {
		cause.Advice = "Put the name back in the state." + nothingElseChanges
		cause.Commands = []suggest.Command{fix}
	} else {
		cause.Advice = "The state does not hold enough to put the name back. " +
			"Look up the object's name in the cloud, and set that name in the program."
	}
	return t.addCause(step, cause)
}

// nounFor returns what to call a resource of a type in a sentence: "bucket", but "ConfigMap".
func nounFor(typ string) string {
	name := typ[strings.LastIndex(typ, ":")+1:]
	switch {
	case name == "":
		return "resource"
	case name[1:] == strings.ToLower(name[1:]):
		return strings.ToLower(name)
	}
	return name
}
