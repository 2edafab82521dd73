package doctor

import (
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

var idMissing = Check{
	ID: checkid.IDMissing, Severity: Error,
	Summary: "a custom resource has no ID",
	Meaning: "A provider needs the ID to find the object. Pulumi's import does not notice that it is missing.",
	Effect:  "Every preview and update stops with an error.",
	Advice: "Take the entry from an older state. Without one, put the object's ID into `outputs.id` with " +
		"`stack-doctor edit set`, and copy it from there with `stack-doctor fix --include-review`.",
	run: reportMissingIDs,
}

func reportMissingIDs(p *pass) {
	for _, r := range p.Resources {
		if !r.Custom || r.ID != "" {
			continue
		}
		if id := r.Entry.Get("id"); id.IsSet() && !id.IsString() { // that is resource-malformed
			continue
		}
		f := Finding{
			Message: "this custom resource has no ID",
			Choices: []Choice{{"take the entry from an older state", append(restoreChoice(r.URN).Args, "--overwrite")}},
		}
		if p.canForget(r) {
			f.Choices = append(f.Choices, p.forgetChoice("forget it, if its object is gone", r))
		}
		f.Advice = "Take the entry from an older state."
		advice := p.recoverID(&f, r)
		if advice != "" {
			f.Advice = advice + " Or take the entry from an older state."
		}
		p.report(at(r, "id"), f)
	}
}

// recoverID gives a finding the repair or the commands that put an entry's ID back, and returns the advice for them.
func (p *pass) recoverID(f *Finding, r *snapshot.Resource) string {
	const care = " If the ID is wrong, a refresh drops the entry."
	if id, source := p.likelyID(r); id != "" {
		f.Fix = newFix(review, "take the ID from "+source, snapshot.SetText(r, property.Keys("id"), id))
		return "Check that this ID is the right one, and apply the repair." + care
	}
	if r.IsProvider() || r.HasCopies() {
		return ""
	}
	urn := string(r.URN)
	suggest.SetSteps(f,
		suggest.Doctor("edit", "set", "--urn", urn, "--path", "outputs.id", "--value", suggest.UnknownID, "--write"),
		suggest.Doctor("fix", "--include-review", "--only", p.check.ID, "--urn", urn, "--write"))
	return "Look up the object's ID in the cloud, and record it with the two commands below." + care
}

// likelyID returns the ID that the rest of the state suggests for r, or "", and where it comes from.
func (p *pass) likelyID(r *snapshot.Resource) (id, source string) {
	if r.IsProvider() {
		return p.idInReferences(r), "the resources that name this provider"
	}
	if output := r.Outputs.Get("id"); !output.IsUnknown() {
		return output.Text(), "outputs.id"
	}
	return "", ""
}

// idInReferences returns the ID that all broken references to a provider's URN agree on, or "".
func (p *pass) idInReferences(provider *snapshot.Resource) string {
	if p.countUsers(provider) > 0 { // they refer to it without an ID, and would lose it
		return ""
	}
	agreed := ""
	for _, user := range p.Resources {
		urn, id, _ := snapshot.SplitReference(user.Provider)
		if urn != provider.URN || p.Provider(user.Provider) != nil {
			continue
		}
		if agreed != "" && agreed != id {
			return ""
		}
		agreed = id
	}
	return agreed
}
