package doctor

import (
	"cmp"
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var pendingDelete = Check{
	ID: checkid.PendingDelete, Severity: Warning,
	Summary: "replaced objects are still waiting to be deleted",
	Meaning: "A replacement created the new object, but deleting the old one failed or never ran. It is a note where the delete touches nothing in the cloud. " +
		"A replaced provider that still has live resources is reported here too: the next update does not move them.",
	Effect: "The next update deletes them for real, and the preview does not show it.",
	Advice: "Decide whether each object may go. If so, run `pulumi up`. If it must stay, or cannot be deleted, forget it: that abandons it in the cloud.",
	run:    reportPendingDeletes,
}

var pendingReplacement = Check{
	ID: checkid.PendingReplacement, Severity: Warning,
	Summary: "an object was deleted for a replacement that never came",
	Meaning: "A delete-before-replace stopped halfway. The object is gone from the cloud.",
	Effect:  "The next update creates it again.",
	Advice:  "Run `pulumi up`. Do not clear the flag: Pulumi would then believe that the object exists.",
	run:     func(p *pass) { reportPendingReplacements(p); reportDeletedAzureChildren(p) },
}

var initErrors = Check{
	ID: checkid.InitErrors, Severity: Warning,
	Summary: "a resource was created but never became ready",
	Meaning: "Its provider reported errors after the object existed. They are not shown, as they can quote secrets.",
	Effect:  "The next update runs an update on it, even if nothing changed.",
	Advice:  "Read the errors at the line given, mend their cause, and run `pulumi up`.",
	run:     reportInitErrors,
}

var unknownValue = Check{
	ID: checkid.UnknownValue, Severity: Warning,
	Summary: "the state holds a placeholder for an unknown value",
	Meaning: "Such placeholders belong in previews. A targeted update or an edit can leave one in a state. It is a note on a component, which no provider reads.",
	Effect:  "A provider may fail on it, or see a difference and replace the resource.",
	Advice: "For an output, run `pulumi refresh`. For an input, run `pulumi up`, but only if a preview replaces " +
		"nothing. Or put the real value in with `stack-doctor edit set`. Never refresh while an ID is unknown.",
	run: reportUnknownValues,
}

const (
	unknownOutputAdvice = "Run `pulumi refresh`, which reads the real value. Or put it in yourself."
	unknownInputAdvice  = "Run `pulumi preview`. If that replaces nothing, `pulumi up` records the real value. " +
		"Otherwise put the real value in first; the outputs often show it."
	unknownIDAdvice = "Do not refresh the stack yet: the provider would find no object. "
)

func reportPendingDeletes(p *pass) {
	for _, r := range p.Resources {
		if !r.Delete || p.doomed()[r] != nil {
			continue
		}
		if r.IsProvider() && p.reportHalfReplacedProvider(r) {
			continue
		}
		if !r.IsManaged() || r.RetainOnDelete || r.PendingReplacement {
			p.report(at(r, "delete"), Finding{
				Severity: Note, Cause: "replaced entries are still in the state",
				Message: "this entry is marked for deletion, which touches nothing in the cloud",
				Effect:  "The next update drops the entry.", Advice: "Nothing.",
			})
			continue
		}
		p.report(at(r, "delete"), Finding{
			Message: "the old object " + p.quotedID(r) + " is marked for deletion",
			Choices: []Choice{p.forgetChoice("keep the object, untracked", r)},
		})
	}
}

// reportHalfReplacedProvider covers an update that stopped between replacing a provider and replacing its resources.
// The next one compares the new provider with itself, and so sees no reason to replace them.
func (p *pass) reportHalfReplacedProvider(old *snapshot.Resource) bool {
	users := 0
	for _, dependent := range p.Dependents(old) {
		if dependent.Link.Kind == snapshot.ProviderLink && !dependent.Resource.Delete {
			users++
		}
	}
	if successor := p.Live(old.URN); users == 0 || successor == nil || identity.Settings(successor) == identity.Settings(old) {
		return false
	}
	p.report(at(old, "delete"), Finding{
		Cause:   "a provider was replaced, but its resources were not",
		Message: "this provider is marked for deletion and still has " + words.Count(users, "live resource") + "; its successor has other settings",
		Effect:  "The next update hands them to the new provider without creating anything, and the preview shows no change.",
		Advice: "If the new provider reaches the same cluster or account, run `pulumi up`. " +
			"If not, run `pulumi up --replace URN`, with one `--replace` for each of those resources, " +
			"or they are never created there.",
		Choices: []Choice{{"list those resources", []string{"list", "--provider", old.Reference(), "--format", "urns"}}},
	})
	return true
}

func reportPendingReplacements(p *pass) {
	for _, r := range p.Resources {
		if r.PendingReplacement && !r.Delete {
			p.report(at(r, "pendingReplacement"), Finding{Message: "the object " + p.quotedID(r) + " was deleted and has not been created again"})
		}
	}
}

func reportInitErrors(p *pass) {
	for _, r := range p.Resources {
		if count := len(r.InitErrors.Texts()); count > 0 && !r.Delete {
			p.report(at(r, "initErrors"), Finding{Message: "its provider left " + words.Count(count, "error") + " in initErrors"})
		}
	}
}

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
			f.Severity, f.Advice = Note, "Nothing: the next update records the real value."
		case path[0].Key == "id":
			f.Advice = unknownIDAdvice + cmp.Or(p.recoverID(&f, r), "Correct the ID in an editor.")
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
