package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLoadReadsOnlyCustomResourcesFromTheCache(t *testing.T) {
	f := files{
		"component.js": "class Vpc extends pulumi.ComponentResource {\n}\nVpc.__pulumiType = 'p:m:Vpc';\n",
		"provider.js":  "class Provider extends pulumi.ProviderResource {\n}\nProvider.__pulumiType = 'p';\n",
	}.add("p:m:Role", "name?")
	f["m/Role.js"] = "class Role extends pulumi.CustomResource {\n    static __pulumiType = 'p:m:Role';\n}\n"
	cache := t.TempDir()
	must(t, os.WriteFile(filepath.Join(cache, "pulumi-p-12.3.4.tgz"), f.tarball(t).Bytes(), 0o600))

	s, err := load(t.Context(), cache, provider{name: "p"}, "12.3.4")
	must(t, err)
	if s.major != 12 || len(s.resources) != 1 || s.resources[0].token != "p:m:Role" {
		t.Errorf("got %+v", s)
	}
}

func TestLoadNeedsNpmForAMissingTarball(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := load(t.Context(), t.TempDir(), provider{name: "p"}, "1.0.0")
	if err == nil || !strings.Contains(err.Error(), "npm pack") {
		t.Errorf("error %v", err)
	}
}

// A new SDK layout must stop the generator, not quietly empty the table.
func TestReadResourcesRejectsWhatItCannotRead(t *testing.T) {
	noTypings := files{}.add("p:m:Role", "name?")
	delete(noTypings, "m/Role.d.ts")
	whole := files{}.add("p:m:Role", "name?").tarball(t).String()
	for name, tarball := range map[string]string{
		"not gzip":     "text",
		"cut short":    whole[:len(whole)/2],
		"no resources": files{"index.js": ""}.tarball(t).String(),
		"no typings":   noTypings.tarball(t).String(),
	} {
		if _, err := readResources(strings.NewReader(tarball)); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
