package doctor

import (
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var providerMissing = Check{
	ID: checkid.ProviderMissing, Severity: Error, Refused: true,
	Summary: "a resource's provider is not in the state",
	Meaning: "A resource names its provider by URN and ID, and no entry has both. The repair is safe where one entry has the URN under another ID " +
		"and no ARN, region, project or subscription of the resources contradicts it. It needs review where one other provider of the package could be meant, " +
		"and for Kubernetes, where a new ID often means a new cluster.",
	Effect: refusedEffect,
	Advice: "Repoint the resources with `stack-doctor fix`. Where several providers could be meant, decide which reaches them, and use `stack-doctor edit provider`.",
	run:    reportLostProviders,
}

// mostCandidates bounds the providers that one finding lists.
const mostCandidates = 8

func reportLostProviders(p *pass) {
	orphans := map[string][]*snapshot.Resource{}
	var references []string
	for _, r := range p.Resources {
		for i := range r.Links {
			if link := &r.Links[i]; link.Kind == snapshot.ProviderLink && link.Target == nil && r.Binds(link) {
				if orphans[r.Provider] == nil {
					references = append(references, r.Provider)
				}
				orphans[r.Provider] = append(orphans[r.Provider], r)
			}
		}
	}
	if references == nil {
		return
	}
	byPackage := map[string][]*snapshot.Resource{}
	for _, r := range p.Resources {
		if r.IsProvider() && r.URN.Valid() && p.Provider(r.Reference()) == r {
			byPackage[r.Package()] = append(byPackage[r.Package()], r)
		}
	}
	for _, reference := range references {
		urn, _, _ := snapshot.SplitReference(reference)
		p.reportOrphans(reference, orphans[reference], byPackage[snapshot.PackageOf(urn.Parts().Type)])
	}
}

func (p *pass) reportOrphans(reference string, orphans, providers []*snapshot.Resource) {
	urn, _, _ := snapshot.SplitReference(reference)
	f := Finding{Cause: "the provider " + reference + " is not in the state"}
	locations := map[identity.Location]bool{}
	for _, r := range orphans {
		locations[identity.Locate(r)] = true
	}
	// An entry with the URN is the one meant, if any is. The others only come into it where there is none.
	namesakes := slices.DeleteFunc(slices.Collect(p.Entries(urn)), func(r *snapshot.Resource) bool { return p.Provider(r.Reference()) != r })
	considered := namesakes
	if len(namesakes) == 0 {
		considered = providers
	}
	var fitting []*snapshot.Resource
	for _, provider := range considered {
		if contradiction(locations, provider) == "" && provider.ID != "" {
			fitting = append(fitting, provider)
		}
	}

	var detail string
	var target *snapshot.Resource
	certain := false
	switch {
	case len(fitting) == 1 && len(namesakes) <= 1 && !p.dependsOnAny(fitting[0], reference):
		target = fitting[0]
		certain = len(namesakes) == 1 && !target.Delete && target.Package() != "kubernetes" && !p.unreadableURN()
		detail, f.Advice = describeMatch(target, len(namesakes) == 1, certain)
	case len(providers) == 0:
		detail, f.Advice = "the state has no provider of that package", "Bring the provider back from an older state."
	default:
		var names []string
		for _, provider := range providers[:min(len(providers), mostCandidates)] {
			name := provider.Reference()
			if setting := contradiction(locations, provider); setting != "" {
				name += " (another " + setting + " than the resources)"
			} else {
				f.Choices = append(f.Choices, Choice{"use " + provider.Parts.Name, []string{
					"edit", "provider", "--provider", reference, "--to", provider.Reference(),
				}})
			}
			names = append(names, name)
		}
		if f.Choices == nil {
			f.Choices = []Choice{{"name a provider that you know to reach them", []string{
				"edit", "provider", "--provider", reference, "--to", "PROVIDER",
			}}}
		}
		detail = "the candidates are " + words.Some(append(names, make([]string, len(providers)-len(names))...), mostCandidates)
		f.Advice = "Decide which provider reaches the account, region or cluster that these resources are in. With the wrong one, a refresh drops them from the state."
	}
	if len(namesakes) == 0 {
		f.Choices = append(f.Choices, restoreChoice(urn))
	}
	f.Message = fmt.Sprintf("provider names %s, which is not in the state; %s", reference, detail)
	for _, r := range orphans {
		if target != nil {
			f.Fix = newFix(certain, "point it at "+target.Reference(), snapshot.SetText(r, property.Keys("provider"), target.Reference()), snapshot.Sort())
		}
		p.report(at(r, "provider"), f)
	}
}

func describeMatch(target *snapshot.Resource, sameURN, certain bool) (detail, advice string) {
	if detail = "the only provider that could be meant is " + target.Reference(); sameURN {
		detail = "one entry has that URN, under the ID " + target.ID
	}
	switch {
	case certain:
		return detail + ", and nothing in the resources contradicts its settings", ""
	case target.Package() == "kubernetes":
		return detail, "A Kubernetes provider often gets a new ID because its cluster is new. Check that these objects are in the cluster that it reaches."
	}
	return detail, "Check that this provider reaches the account and region that these resources are in."
}

// contradiction names the first setting of the provider that some location rules out, or returns "".
func contradiction(locations map[identity.Location]bool, provider *snapshot.Resource) string {
	found := ""
	for location := range locations {
		if setting := location.Contradiction(provider); setting != "" && (found == "" || setting < found) {
			found = setting
		}
	}
	return found
}

// dependsOnAny reports whether a provider is itself made from a resource that has lost its provider,
// in which case it cannot be the one that was lost.
func (p *pass) dependsOnAny(provider *snapshot.Resource, reference string) bool {
	return needsAny(provider, 0, func(r *snapshot.Resource, _ *snapshot.Link) bool { return r.Provider == reference })
}
