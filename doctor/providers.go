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

var providerUnversioned = Check{
	ID: checkid.ProviderUnversioned, Severity: Note,
	Summary: "a provider's entry has no version",
	Meaning: "The program did not say which version it wants. YAML programs and some SDKs leave it out.",
	Effect: "Pulumi uses the newest version that is installed, or else downloads the newest. " +
		"So a refresh or a destroy on another machine can run another version, or fail to find the plugin.",
	Advice: "Give the provider a version in the program. The next update records it. " +
		"If you cannot update, record the version that made the resources with `stack-doctor edit provider-version`.",
	run: reportUnversionedProviders,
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

// builtInPackages have no plugin of their own: they come with the CLI.
var builtInPackages = []string{"pulumi", "pulumi-nodejs", "pulumi-python"}

func reportUnversionedProviders(p *pass) {
	for _, r := range p.Resources {
		if !r.IsProvider() || r.Delete || slices.Contains(builtInPackages, r.Package()) {
			continue
		}
		if !r.Inputs.Get("version").IsEmpty() || r.Plugin().Parameterized {
			continue
		}
		if users := p.countUsers(r); users > 0 {
			p.report(at(r, "inputs", "version"), Finding{
				Message: "it has no version, and manages " + words.Count(users, "resource"),
				Choices: []Choice{editChoice("record its version", "provider-version", r, "VERSION")},
			})
		}
	}
}

func reportProviderVersions(p *pass) {
	// Pulumi's aws and Terraform's, run by terraform-provider, have one type. Their versions are unrelated.
	type served struct{ typ, plugin string }
	groups, plugins := map[served]*versionGroup{}, map[string]int{}
	var reported []*versionGroup
	for _, r := range p.Resources {
		if !r.IsProvider() || r.Delete {
			continue
		}
		key := served{r.Type, r.Plugin().Name}
		if groups[key] == nil {
			groups[key] = &versionGroup{has: map[string]bool{}}
			plugins[r.Type]++
		}
		if g := groups[key]; g.add(r) {
			reported = append(reported, g)
		}
	}
	for _, g := range reported {
		r := g.second
		args := []string{"edit", "provider-version", "--type", r.Type}
		if plugins[r.Type] > 1 {
			args = args[:2]
			for _, provider := range g.providers {
				args = append(args, "--urn", string(provider.URN))
			}
		}
		p.report(at(r, "inputs", "version"), Finding{
			Message: "the state uses these versions of " + r.Package() + ": " + p.mask.Text(words.Some(g.versions, 6)),
			Choices: []Choice{{"use one version, in the program too", append(args, "--to", "VERSION")}},
		})
	}
}

// A versionGroup is the providers of one package and plugin.
type versionGroup struct {
	providers []*snapshot.Resource
	versions  []string
	has       map[string]bool    // by version
	second    *snapshot.Resource // the provider that brings a second version
}

// add reports whether the provider is the one that brings a second version.
func (g *versionGroup) add(provider *snapshot.Resource) bool {
	g.providers = append(g.providers, provider)
	if version := provider.ProviderVersion(); version != "" && !g.has[version] {
		g.has[version] = true
		g.versions = append(g.versions, version)
		if len(g.versions) == 2 {
			g.second = provider
		}
	}
	return g.second == provider
}
