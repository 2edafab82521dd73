package snapshot_test

import (
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

func TestAProviderShowsItsPluginAndItsVersion(t *testing.T) {
	const remote = `{"remote":{"url":"registry.example/acme/tls","version":"3.1.0"}}`
	parameterized := func(plugin, label, parameter string) string {
		return fmt.Sprintf(`{"version":%q,"__internal":{"name":%q,"version":"1.0.0","parameterization":%q}}`,
			label, plugin, base64.StdEncoding.EncodeToString([]byte(parameter)))
	}
	const terraform = snapshot.TerraformPlugin
	for _, c := range []struct{ name, inputs, plugin, version string }{
		{"default", `{}`, "tls ", ""},
		{"default_5_0_0", `{"version":"v5.0.0","__internal":{}}`, "tls 5.0.0", "5.0.0"},
		{"default_3_1_0", parameterized(terraform, "3.1.0", remote), terraform + " 1.0.0", "3.1.0"},
		{"default_4_0_0", parameterized(terraform, "4.0.0", remote), terraform + " 1.0.0", "3.1.0"},
		{"explicit", parameterized(terraform, "1.0.0", remote), terraform + " 1.0.0", "3.1.0"},
		{"explicit", parameterized(terraform, "1.0.0", `{"local":{"path":"tls"}}`), terraform + " 1.0.0", ""},
		{"explicit", parameterized("other", "2.0.0", remote), "other 1.0.0", "2.0.0"},
		{"default_1_0_0", parameterized("other", "1.0.0", "\xff"), "other 1.0.0", "1.0.0"},
	} {
		r := snapshot.ParseResource(`{"urn":"urn:pulumi:dev::shop::pulumi:providers:tls::` + c.name +
			`","type":"pulumi:providers:tls","custom":true,"inputs":` + c.inputs + `}`)
		plugin := r.Plugin()
		if got := plugin.Name + " " + plugin.Version; got != c.plugin || r.ProviderVersion() != c.version {
			t.Errorf("%s: got %q and %q, want %q and %q", c.inputs, got, r.ProviderVersion(), c.plugin, c.version)
		}
	}
}
