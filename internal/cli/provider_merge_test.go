package cli

import (
	"maps"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// twoDefaults has an older and a newer default provider, each with a role. The older one's role comes first.
func twoDefaults(older, newer object) (s *statetest.State, first, second *statetest.Resource) {
	s = statetest.New("dev")
	add := func(name, version string, more object) *statetest.Resource {
		settings := object{"region": "eu-west-1", "version": version}
		maps.Copy(settings, more)
		provider := s.Provider("aws", name, settings)
		s.Role(s.Root(), "of-"+name).Provider = statetest.Reference(provider)
		return provider
	}
	return s, add("default_5_0_0", "5.0.0", older), add("default_6_0_0", "6.0.0", newer)
}

func TestProviderVersionMergesDefaultProviders(t *testing.T) {
	const prefix = "urn:pulumi:dev::shop::pulumi:providers:aws::"
	for _, c := range []struct{ selector, value, to, want string }{
		{"--type", "pulumi:providers:aws", "6.83.0", "default_6_83_0::id-default_6_0_0"},
		{"--name", "default_5_0_0", "6.0.0", "default_6_0_0::id-default_6_0_0"},
		{"--name", "default_6_0_0", "5.0.0", "default_5_0_0::id-default_5_0_0"},
	} {
		s, first, second := twoDefaults(nil, object{"skipRegionValidation": "true", "__internal": object{}})
		first.Protect, second.RetainOnDelete = true, true
		statetest.Depend(s.Role(s.Root(), "dependent"), "path", first)
		s.Resources[5].Provider = statetest.Reference(second)
		s.Pending = []apitype.OperationV2{{Type: apitype.OperationTypeReading, Resource: *s.Resources[2]}}
		args := []string{"edit", "provider-version", c.selector, c.value, "--to", c.to}
		merged := edited(t, s.Export(), args...)
		pipe(t, merged, "scan").exits(0).says("0 errors, 0 warnings")
		providers := 0
		for _, r := range resources(t, merged)[1:] {
			if r.Type == statetest.Role {
				same(t, "the provider of "+string(r.URN), r.Provider, prefix+c.want)
				continue
			}
			providers++
			same(t, "the version", r.Inputs["version"], any(c.to))
			same(t, "both flags", r.Protect && r.RetainOnDelete, true)
		}
		same(t, "providers", providers, 1)
	}
}

func TestProviderVersionKeepsApartProvidersThatMayDiffer(t *testing.T) {
	for key, settings := range map[string][2]object{
		"region":    {{"region": "us-east-1"}, nil},
		"profile":   {nil, {"profile": "prod"}},
		"secretKey": {{"secretKey": statetest.Ciphertext("a")}, {"secretKey": statetest.Ciphertext("b")}},
		"parameterization": {
			wrapping("5.0.0", "5.0.0"),
			parameterized("terraform-provider", "6.0.0", `{"remote":{"url":"registry.example/b","version":"6.0.0"}}`),
		},
	} {
		s, _, _ := twoDefaults(settings[0], settings[1])
		pipe(t, s.Export(), "edit", "provider-version", "--type", "pulumi:providers:aws", "--to", "6.83.0").
			refuses("setting " + key)
	}
}
