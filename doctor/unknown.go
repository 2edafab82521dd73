package doctor

import (
	"cmp"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

var unknownValue = Check{
	ID: checkid.UnknownValue, Severity: Warning,
	Summary: "the state holds a placeholder for an unknown value",
	Meaning: "Such placeholders belong only in previews. A targeted update or an edit can leave one in a state. " +
		"On a component this is a note, because no provider reads a component's values.",
	Effect: "A provider may fail on the placeholder, or treat it as a change and replace the resource.",
	Advice: "For an output, run `pulumi refresh`. For an input, run `pulumi up`, " +
		"but only if a preview replaces nothing. Or set the real value with `stack-doctor edit set`. " +
		"Never refresh while an ID is unknown.",
	run: reportUnknownValues,
}

const (
	unknownOutputAdvice = "Run `pulumi refresh`, which reads the real value. Or set the value yourself."
	unknownInputAdvice  = "Run `pulumi preview`. If that replaces nothing, `pulumi up` records the real value. " +
		"Otherwise, set the real value first. The outputs often show it."
	unknownIDAdvice = "Do not refresh the stack yet: without the ID, the provider cannot find the object. "
)

func reportUnknownValues(p *pass) {
	for _, r := range p.Resources {
		found := r.Find(jsonscan.Unknown, nil)
		if r.ID == sig.UnknownStringValue {
			found = append([]snapshot.Place{{Path: property.Keys("id")}}, found...)
		}
		if len(found) == 0 || r.Delete {
			continue
		}
		f := Finding{Message: found[0].Path.String() + " is unknown"}
		if len(found) > 1 {
			f.Message += fmt.Sprintf(", and so are %d more of its values", len(found)-1)
		}
		switch path := found[0].Path; {
		case !r.Custom:
			f.Severity, f.Advice = Note, "No action is needed: the next update records the real value."
		case path[0].Key == "id":
			advice := p.recoverID(&f, r)
			f.Advice = unknownIDAdvice + cmp.Or(advice, "Correct the ID in a text editor.")
		case path[0].Key == "replacementTrigger" || len(path) == 1:
			f.Advice = "Run `pulumi preview`. If that replaces nothing, `pulumi up` records the real value."
		case path[0].Key == "outputs":
			f.Advice, f.Choices = unknownOutputAdvice, []Choice{setChoice(r, path)}
		default:
			f.Advice, f.Choices = unknownInputAdvice, []Choice{setChoice(r, path)}
		}
		p.report(atValue(r, found[0]), f)
	}
}

func setChoice(r *snapshot.Resource, path property.Path) Choice {
	args := []string{"edit", "set", "--urn", string(r.URN), "--path", path.String(), "--value", "VALUE"}
	return Choice{"put the real value in", args}
}
