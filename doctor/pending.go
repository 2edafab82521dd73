package doctor

import (
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/nature"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var pendingDelete = Check{
	ID: checkid.PendingDelete, Severity: Warning,
	Summary: "replaced objects are still waiting to be deleted",
	Meaning: "A replacement created the new object, but deleting the old one failed or never ran. " +
		"This is a note if the delete changes nothing in the cloud. " +
		"This check also reports a replaced provider that still has live resources, " +
		"because the next update does not create them under the new provider.",
	Effect: "The next update deletes these objects in the cloud, and the preview does not show it.",
	Advice: "Decide whether each object can be deleted. If so, run `pulumi up`. " +
		"If an object must stay, or cannot be deleted, forget its entry. " +
		"The object then stays in the cloud, untracked.",
	run: reportPendingDeletes,
}

var pendingReplacement = Check{
	ID: checkid.PendingReplacement, Severity: Warning,
	Summary: "an object was deleted, but its replacement was never created",
	Meaning: "A delete-before-replace stopped halfway. The object is gone from the cloud.",
	Effect:  "The next update creates it again.",
	Advice:  "Run `pulumi up`. Do not clear the flag: Pulumi would then believe that the object exists.",
	run:     reportPendingReplacements,
}

var initErrors = Check{
	ID: checkid.InitErrors, Severity: Warning,
	Summary: "a resource was created but never became ready",
	Meaning: "The provider created the object, and then reported errors. " +
		"The errors are not shown here, because they can contain secrets.",
	Effect: "The next `pulumi up` updates this resource, even if nothing changed.",
	Advice: "Read the errors at the line shown, fix their cause, and run `pulumi up`.",
	run:    reportInitErrors,
}

func reportPendingDeletes(p *pass) {
	for _, r := range p.Resources {
		if !r.Delete || p.liveOwners()[r] != nil {
			continue
		}
		if users := p.countStrandedUsers(r); users > 0 {
			p.reportHalfReplacedProvider(r, users)
			continue
		}
		if !r.IsManaged() || r.RetainOnDelete || r.PendingReplacement {
			p.report(at(r, "delete"), Finding{
				Severity: Note, Cause: "replaced entries are still in the state",
				Message: "this entry is marked for deletion, but deleting it changes nothing in the cloud",
				Effect:  "The next update drops the entry.",
				Advice:  "No action is needed.",
			})
			continue
		}
		message := "the old object " + p.mask.QuotedID(r) + " is marked for deletion"
		if nature.HoldsData(r.URN) {
			message += ". It holds data, which is deleted with it"
		}
		p.report(at(r, "delete"), Finding{
			Message: message,
			Choices: []Choice{p.forgetChoice("keep the object, untracked", r)},
		})
	}
}

// countStrandedUsers counts the live resources of a replaced provider whose successor has other settings.
func (p *pass) countStrandedUsers(old *snapshot.Resource) int {
	successor := p.Live(old.URN)
	if !old.IsProvider() || successor == nil {
		return 0
	}
	users := 0
	for _, dependent := range p.Dependents(old) {
		if dependent.Link.Kind == snapshot.ProviderLink && !dependent.Resource.Delete {
			users++
		}
	}
	if users == 0 || p.settings.Equal(successor, old) {
		return 0
	}
	return users
}

// reportHalfReplacedProvider covers an update that stopped between replacing a provider and replacing its resources.
// The next one compares the new provider with itself, and so sees no reason to replace them.
func (p *pass) reportHalfReplacedProvider(old *snapshot.Resource, users int) {
	list := []string{"list", "--provider", old.Reference(), "--format", "urns"}
	p.report(at(old, "delete"), Finding{
		Cause: "a provider was replaced, but its resources were not",
		Message: "this provider is marked for deletion and still has " + words.Count(users, "live resource") +
			"; the new provider has different settings",
		Effect: "The next update assigns these resources to the new provider without creating anything, " +
			"and the preview shows no change.",
		Advice: "If the new provider reaches the same cluster or account, run `pulumi up`. " +
			"If not, run `pulumi up --replace URN`, with one `--replace` for each of those resources. " +
			"Otherwise they are never created in the new cluster or account.",
		Choices: []Choice{{"list those resources", list}},
	})
}

func reportPendingReplacements(p *pass) {
	for _, r := range p.Resources {
		if r.PendingReplacement && !r.Delete {
			message := "the object " + p.mask.QuotedID(r) + " was deleted and has not been created again"
			p.report(at(r, "pendingReplacement"), Finding{Message: message})
		}
	}
	reportDeletedAzureChildren(p)
}

func reportInitErrors(p *pass) {
	for _, r := range p.Resources {
		if count := len(r.InitErrors.Texts()); count > 0 && !r.Delete {
			message := "its provider recorded " + words.Count(count, "error") + " in initErrors"
			p.report(at(r, "initErrors"), Finding{Message: message})
		}
	}
}
