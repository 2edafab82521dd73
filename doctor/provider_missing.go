package doctor

import (
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var providerMissing = Check{
	ID: checkid.ProviderMissing, Severity: Error, Refused: true,
	Summary: "a resource's provider is not in the state",
	Meaning: "A resource names its provider by URN and ID, and no entry has both. " +
		"The repair is safe if exactly one entry has the URN, with a different ID, " +
		"and its settings agree with the ARNs, regions, projects and subscriptions of the resources. " +
		"It needs review if the only candidate is another provider of the same package. " +
		"It also needs review for Kubernetes, where a new ID often means a new cluster.",
	Effect: refusedEffect,
	Advice: "Point the resources at the right provider with `stack-doctor fix`. " +
		"If there are several candidates, decide which one reaches the resources, " +
		"and use `stack-doctor edit provider`.",
	run: reportLostProviders,
}

// mostCandidates bounds the providers that one finding lists.
const mostCandidates = 8

// A lostProvider is a reference that resources have and no provider does.
type lostProvider struct {
	reference string
	urn       snapshot.URN
	users     []*snapshot.Resource
	locations map[identity.Location]bool // of the users
}

func reportLostProviders(p *pass) {
	lost := p.findLostProviders()
	if lost == nil {
		return
	}
	byPackage := map[string]identity.Providers{}
	byURN := map[snapshot.URN][]*snapshot.Resource{}
	for _, r := range p.Resources {
		if r.IsProvider() && r.URN.Valid() && p.isReferable(r) {
			byURN[r.URN] = append(byURN[r.URN], r)
			byPackage[r.Package()] = byPackage[r.Package()].With(r)
		}
	}
	for _, provider := range lost {
		p.reportLostProvider(provider, byPackage[snapshot.PackageOf(provider.urn.Parts().Type)], byURN[provider.urn])
	}
}

// isReferable reports whether a reference to the entry's URN and ID leads to this very entry.
func (p *pass) isReferable(provider *snapshot.Resource) bool {
	return p.Provider(provider.Reference()) == provider
}

// findLostProviders returns them in the order of their first users.
func (p *pass) findLostProviders() []*lostProvider {
	var inOrder []*lostProvider
	byReference := map[string]*lostProvider{}
	for _, r := range p.Resources {
		for i := range r.Links {
			link := &r.Links[i]
			if link.Kind != snapshot.ProviderLink || link.Target != nil || !r.Binds(link) {
				continue
			}
			lost := byReference[r.Provider]
			if lost == nil {
				lost = &lostProvider{reference: r.Provider, urn: link.URN, locations: map[identity.Location]bool{}}
				byReference[r.Provider] = lost
				inOrder = append(inOrder, lost)
			}
			lost.users = append(lost.users, r)
			lost.locations[identity.Locate(r)] = true
		}
	}
	return inOrder
}

// reportLostProvider reports each user of a lost provider. The others are the providers with its package and URN.
func (p *pass) reportLostProvider(lost *lostProvider, ofPackage identity.Providers, sameURN []*snapshot.Resource) {
	// Prefer the provider with this URN. Without one, consider the package's other providers.
	var match *snapshot.Resource
	switch len(sameURN) {
	case 0:
		match = p.onlyMatch(lost, ofPackage)
	case 1:
		match = p.onlyMatch(lost, identity.Providers{}.With(sameURN[0]))
	}

	f := Finding{Cause: "the provider " + lost.reference + " is not in the state"}
	var detail string
	certain := false
	switch {
	case match != nil:
		certain = len(sameURN) == 1 && p.canRepointSafely(match)
		detail, f.Advice = describeMatch(match, len(sameURN) == 1, certain)
	case len(ofPackage.All) == 0:
		detail = "the state has no provider of that package"
		f.Advice = "Bring the provider back from an older state."
	default:
		detail, f.Choices = lost.describeCandidates(ofPackage.All)
		f.Advice = "Decide which provider reaches the account, region or cluster that these resources are in. " +
			"With the wrong one, a refresh drops them from the state."
	}
	if len(sameURN) == 0 {
		f.Choices = append(f.Choices, restoreChoice(lost.urn))
	}
	f.Message = fmt.Sprintf("its provider %s is not in the state; %s", lost.reference, detail)
	for _, r := range lost.users {
		if match != nil {
			repoint := snapshot.SetText(r, property.Keys("provider"), match.Reference())
			f.Fix = newFix(certain, "point it at "+match.Reference(), repoint, snapshot.Sort())
		}
		p.report(at(r, "provider"), f)
	}
}

// onlyMatch returns the provider that can stand in for the lost one, or nil if none or several can.
func (p *pass) onlyMatch(lost *lostProvider, providers identity.Providers) *snapshot.Resource {
	var match *snapshot.Resource
	for provider := range providers.Reaching(lost.locations) {
		switch {
		case provider.ID == "":
		case match != nil:
			return nil
		default:
			match = provider.Resource
		}
	}
	// A provider that is configured from a user of the lost one cannot be the lost one.
	isUser := func(r *snapshot.Resource) bool { return r.Provider == lost.reference }
	mayNeedUser := func(r *snapshot.Resource) bool { return r.Index >= lost.users[0].Index || !p.Order().Right() }
	if match == nil || p.isOrNeeds(match, mayNeedUser, isUser) {
		return nil
	}
	return match
}

// canRepointSafely reports whether a match with the lost provider's URN needs no review.
func (p *pass) canRepointSafely(match *snapshot.Resource) bool {
	return !match.Delete && match.Package() != "kubernetes" && !p.hasUnreadableURN()
}

// describeCandidates lists the first providers, and returns a choice for each of those that could be meant.
func (lost *lostProvider) describeCandidates(providers []*identity.Provider) (detail string, choices []Choice) {
	repoint := func(purpose, to string) Choice {
		return Choice{purpose, []string{"edit", "provider", "--provider", lost.reference, "--to", to}}
	}
	names := make([]string, min(len(providers), mostCandidates))
	for i, provider := range providers[:len(names)] {
		names[i] = provider.Reference()
		if setting := lost.contradiction(provider); setting != "" {
			names[i] += " (its " + setting + " does not match the resources)"
		} else {
			choices = append(choices, repoint("use "+provider.Parts.Name, provider.Reference()))
		}
	}
	if choices == nil {
		choices = []Choice{repoint("name a provider that you know to reach them", "PROVIDER")}
	}
	return "the candidates are " + words.SomeOf(names, len(providers)), choices
}

func describeMatch(target *snapshot.Resource, sameURN, certain bool) (detail, advice string) {
	detail = "the only provider that fits is " + target.Reference()
	if sameURN {
		detail = "one entry has that URN, but its ID is " + target.ID
	}
	switch {
	case certain:
		return detail + ", and nothing in the resources contradicts its settings", ""
	case target.Package() == "kubernetes":
		return detail, "A Kubernetes provider often gets a new ID because its cluster is new. " +
			"Check that these objects are in the cluster that this provider reaches."
	}
	return detail, "Check that this provider reaches the account and region that these resources are in."
}

// contradiction names a setting of the provider that a user's location rules out, or returns "".
// Of several it names the first in the alphabet, so that the map's order does not show.
func (lost *lostProvider) contradiction(provider *identity.Provider) string {
	found := ""
	for location := range lost.locations {
		setting := provider.Contradiction(location)
		if setting != "" && (found == "" || setting < found) {
			found = setting
		}
	}
	return found
}
