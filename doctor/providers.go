package doctor

import (
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var providerUnused = Check{
	ID: checkid.ProviderUnused, Severity: Note,
	Summary: "no resource uses an explicit provider",
	Meaning: "The program may still need it for function calls, which the state does not record.",
	Effect:  "Pulumi loads it all the same, so its plugin must be installable.",
	Advice:  "Nothing, unless its plugin cannot be installed. Then remove it from the program, or use `stack-doctor edit forget`.",
	run:     reportUnusedProviders,
}

var providerVersions = Check{
	ID: checkid.ProviderVersions, Severity: Note,
	Summary: "the state uses several versions of one provider",
	Meaning: "Components often bring their own version, and an upgrade leaves the old one until every resource has moved.",
	Effect:  "Pulumi needs the plugin of each version.",
	Advice:  "Nothing, unless a version cannot be installed. Then change it with `stack-doctor edit provider-version`.",
	run:     reportProviderVersions,
}

// users counts the entries that a provider manages.
func (e *evidence) users(provider *snapshot.Resource) int {
	count := 0
	for _, dependent := range e.Dependents(provider) {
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
		if r.IsProvider() && !r.IsDefaultProvider() && !r.Delete && !wanted[r.URN] {
			p.report(at(r), Finding{
				Message: "no resource in the state uses this provider",
				Choices: []Choice{p.forgetChoice("remove it from the state", r)},
			})
		}
	}
}

func reportProviderVersions(p *pass) {
	versions := map[string][]string{}
	var firsts []*snapshot.Resource
	for _, r := range p.Resources {
		if !r.IsProvider() || r.Delete {
			continue
		}
		if version := p.mask.Text(versionOf(r)); version != "" && !slices.Contains(versions[r.Type], version) {
			if versions[r.Type] = append(versions[r.Type], version); len(versions[r.Type]) == 2 {
				firsts = append(firsts, r)
			}
		}
	}
	for _, r := range firsts {
		p.report(at(r, "inputs", "version"), Finding{
			Message: fmt.Sprintf("%s is there in the versions %s", r.Package(), words.Some(versions[r.Type], 6)),
			Choices: []Choice{{"use one version, in the program too", []string{
				"edit", "provider-version", "--type", r.Type, "--to", "VERSION",
			}}},
		})
	}
}
