package doctor

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var providerUnused = Check{
	ID: checkid.ProviderUnused, Severity: Note,
	Summary: "no resource uses an explicit provider",
	Meaning: "The program may still need it for function calls, which the state does not record.",
	Effect:  "Pulumi still loads the provider, so its plugin must be installable.",
	Advice: "No action is needed, unless its plugin cannot be installed. " +
		"In that case, remove the provider from the program, or use `stack-doctor edit forget`.",
	run: reportUnusedProviders,
}

var providerVersions = Check{
	ID: checkid.ProviderVersions, Severity: Note,
	Summary: "the state uses several versions of one provider",
	Meaning: "Components often bring their own version of a provider. " +
		"An upgrade also leaves the old version in the state until every resource uses the new one.",
	Effect: "Pulumi needs the plugin of each version.",
	Advice: "No action is needed, unless a version cannot be installed. " +
		"In that case, change it with `stack-doctor edit provider-version`.",
	run: reportProviderVersions,
}

// countUsers counts the entries that a provider manages.
func (s *scan) countUsers(provider *snapshot.Resource) int {
	count := 0
	for _, dependent := range s.Dependents(provider) {
		if dependent.Link.Kind == snapshot.ProviderLink {
			count++
		}
	}
	return count
}

func reportUnusedProviders(p *pass) {
	// A provider that is named under another ID is not unused; that is provider-missing.
	wanted := map[snapshot.URN]bool{}
	for _, r := range p.All {
		for i := range r.Links {
			if link := &r.Links[i]; link.Kind == snapshot.ProviderLink && !wanted[link.URN] {
				wanted[link.URN] = true
			}
		}
	}
	for _, r := range p.Resources {
		isExplicit := r.IsProvider() && !r.IsDefaultProvider()
		if isExplicit && !r.Delete && !wanted[r.URN] {
			p.report(at(r), Finding{
				Message: "no resource in the state uses this provider",
				Choices: []Choice{p.forgetChoice("remove it from the state", r)},
			})
		}
	}
}

func reportProviderVersions(p *pass) {
	versions := map[string][]string{}
	var reported []*snapshot.Resource // of each type, the provider that brings a second version
	for _, r := range p.Resources {
		if !r.IsProvider() || r.Delete {
			continue
		}
		version := p.mask.Text(r.ProviderVersion())
		if version == "" || slices.Contains(versions[r.Type], version) {
			continue
		}
		versions[r.Type] = append(versions[r.Type], version)
		if len(versions[r.Type]) == 2 {
			reported = append(reported, r)
		}
	}
	for _, r := range reported {
		p.report(at(r, "inputs", "version"), Finding{
			Message: "the state uses these versions of " + r.Package() + ": " + words.Some(versions[r.Type], 6),
			Choices: []Choice{{"use one version, in the program too", []string{
				"edit", "provider-version", "--type", r.Type, "--to", "VERSION",
			}}},
		})
	}
}
