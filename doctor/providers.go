package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/mask"
	"github.com/stack-doctor/stack-doctor/internal/property"
	"github.com/stack-doctor/stack-doctor/internal/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/words"
)

var providerCredentials = Check{
	ID: "provider-credentials", Severity: Warning,
	Summary: "a provider's settings hold credentials",
	Meaning: "Credentials that a program passes to a provider are frozen in the state. " +
		"It is a warning if they are readable or short-lived, and a note if they are encrypted and long-lived.",
	Effect: "Refresh and destroy keep using the stored credentials, and fail once those expire.",
	Advice: "Give the provider its credentials through the environment, and rotate any that were readable. If the stored ones have expired, unset them: the provider then uses the ambient ones.",
	run:    reportCredentials,
}

var providerUnused = Check{
	ID: "provider-unused", Severity: Note,
	Summary: "no resource uses an explicit provider",
	Meaning: "The program may still need it for function calls, which the state does not record.",
	Effect:  "Pulumi loads it all the same, so its plugin must be installable.",
	Advice:  "Nothing, unless its plugin cannot be installed. Then remove it from the program, or use `stack-doctor edit forget`.",
	run:     reportUnusedProviders,
}

var providerVersions = Check{
	ID: "provider-versions", Severity: Note,
	Summary: "the state uses several versions of one provider",
	Meaning: "Components often bring their own version, and an upgrade leaves the old one until every resource has moved.",
	Effect:  "Pulumi needs the plugin of each version.",
	Advice:  "Nothing, unless a version cannot be installed. Then change it with `stack-doctor edit provider-version`.",
	run:     reportProviderVersions,
}

var (
	credentialEndings = []string{"password", "passphrase", "secret", "token", "secretkey", "accesskey", "apikey", "privatekey", "clientkey"}
	shortLived        = map[string][]string{
		"aws": {"token"}, "aws-native": {"token"}, "gcp": {"accessToken"}, "google-native": {"accessToken"},
		"azure": {"oidcToken", "oidcRequestToken"}, "azure-native": {"oidcToken", "oidcRequestToken"}, "azuread": {"oidcToken", "oidcRequestToken"},
	}
)

func isCredential(key string, value property.Value) bool {
	text := value.Text()
	switch {
	case key == "kubeconfig":
		// An encrypted one may well just name a command that fetches a token.
		if value.IsObject() && !value.IsSecret() {
			text = value.Raw
		}
		return mask.HoldsCredential(text)
	case key == "credentials": // Google's is a key, or the path of one
		return value.IsSecret() || strings.HasPrefix(strings.TrimSpace(text), "{")
	case !value.IsSecret() && (text == "" || text == "true" || text == "false"):
		return false
	}
	key = strings.ToLower(key)
	return slices.ContainsFunc(credentialEndings, func(ending string) bool { return strings.HasSuffix(key, ending) })
}

func reportCredentials(p *pass) {
	for _, r := range p.Resources {
		if !r.IsProvider() || r.Delete {
			continue
		}
		for key, value := range r.Inputs.Members() {
			if !isCredential(key, value) {
				continue
			}
			where := at(r, "inputs", key)
			unset := []string{"edit", "unset", "--urn", string(r.URN), "--path", where.path.String()}
			if r.Outputs.Get(key).Exists() {
				unset = append(unset, "--path", property.Keys("outputs", key).String())
			}
			f := Finding{Choices: []Choice{{"fall back to ambient credentials", unset}}}
			switch {
			case !value.IsSecret():
				f.Message = where.path.String() + " holds a credential, and is not encrypted"
			case slices.Contains(shortLived[r.Package()], key):
				f.Message = where.path.String() + " holds a short-lived token"
			default:
				f.Message, f.Severity = where.path.String()+" holds an encrypted credential", Note
			}
			p.report(where, f)
		}
	}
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
				Choices: []Choice{{"remove it from the state", []string{"edit", "forget", "--urn", string(r.URN)}}},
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
		})
	}
}
