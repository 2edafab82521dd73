package cli

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// parameterized returns the inputs of a provider that a plugin of version 1.0.0 serves.
func parameterized(plugin, label, parameter string) object {
	encoded := base64.StdEncoding.EncodeToString([]byte(parameter))
	settings := object{"name": plugin, "version": "1.0.0", "parameterization": encoded}
	return object{"version": label, "__internal": settings}
}

func wrapping(version, label string) object {
	return parameterized("terraform-provider", label,
		`{"remote":{"url":"registry.example/acme/aws","version":"`+version+`"},"includes":["aws_iam_role"]}`)
}

var everyAWSProvider = []string{"edit", "provider-version", "--type", "pulumi:providers:aws", "--to"}

func TestProviderVersionWarnsOfAJump(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, inputs := range []object{{"version": "5.57.0"}, wrapping("5.57.0", "1.0.0")} {
		s := statetest.New("dev")
		s.Provider("aws", "east", inputs)
		s.Provider("aws", "west", inputs)
		write(t, "state.json", s.Export())
		for to, want := range map[string]string{
			"5.100.0": "",
			"6.0.0":   "from 5.57.0 to 6.0.0 is a jump across a major version.",
			"5.9.0":   "from 5.57.0 to 5.9.0 is a downgrade.",
			"4.0.0":   "from 5.57.0 to 4.0.0 is a downgrade, across a major version.",
		} {
			said := run(t, append(everyAWSProvider, to, "state.json")...).says(want).output()
			same(t, "the warnings for "+to, strings.Count(said, "Warning: "), min(len(want), 1))
		}
	}
}

func TestProviderVersionChangesWhatAParameterizedProviderRuns(t *testing.T) {
	build := func(explicit string, defaults ...string) []byte {
		s := statetest.New("dev")
		s.Provider("aws", "east", wrapping(explicit, "1.0.0"))
		s.Provider("aws", "west", wrapping(explicit, explicit))
		for _, version := range defaults {
			s.Provider("aws", "default_"+strings.ReplaceAll(version, ".", "_"), wrapping(version, version)).ID = "id"
		}
		for _, provider := range s.Resources[1:] {
			provider.Outputs = object{"version": provider.Inputs["version"]}
		}
		return s.Export()
	}
	got := edited(t, build("5.57.0", "5.9.0", "5.57.0"), append(everyAWSProvider, "5.100.0")...)
	same(t, "the state", string(got), string(build("5.100.0", "5.100.0")))
}

func TestProviderVersionRefusesWhatItCannotChange(t *testing.T) {
	for want, providers := range map[string][]object{
		"terraform-provider decides by a parameter": {
			parameterized("terraform-provider", "2.0.0", `{"local":{"path":"bin/aws"}}`),
		},
		"other decides by a parameter": {parameterized("other", "2.0.0", `{"remote":{"version":"2.0.0"}}`)},
		"providers of two plugins":     {wrapping("5.57.0", "5.57.0"), {"version": "6.0.0"}},
	} {
		s := statetest.New("dev")
		for i, inputs := range providers {
			s.Provider("aws", []string{"east", "west"}[i], inputs)
		}
		pipe(t, s.Export(), append(everyAWSProvider, "6.1.0")...).refuses(want)
	}
}
