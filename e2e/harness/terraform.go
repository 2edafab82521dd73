package harness

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// terraformPluginVersion is the one that the Makefile builds the bridge's program as.
const terraformPluginVersion = "1.0.0"

// NewTerraform is NewQuick for Terraform's real providers, which run as parameterized ones. The test provider is not
// on its PATH. The variables are added to its environment, and to that of its forks.
func NewTerraform(t *testing.T, stacks []string, variables ...string) *Project {
	t.Helper()
	p := NewQuick(t, stacks)
	home, cache := t.TempDir(), t.TempDir()
	const program = "pulumi-resource-" + snapshot.TerraformPlugin
	installed := "resource-" + snapshot.TerraformPlugin + "-v" + terraformPluginVersion
	p.link(Tool(t, "dynamic/"+program), filepath.Join(home, "plugins", installed, program))
	for _, path := range p.terraformProviders("*", "*") {
		p.link(path, filepath.Join(cache, sourceOf(path), filepath.Base(filepath.Dir(path)), filepath.Base(path)))
	}
	// The plugin would download a version that is not in its cache, and has no switch against that.
	noDownloads := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(noDownloads.Close)
	variables = append([]string{
		"PATH=" + filepath.Dir(Tool(t, "bin/pulumi")) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"PULUMI_HOME=" + home, "PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR=" + cache, "HTTPS_PROXY=" + noDownloads.URL,
		"PULUMI_DISABLE_REGISTRY_RESOLVE=true", "CHECKPOINT_DISABLE=1",
	}, variables...)
	p.variables, p.Env = append(p.variables, variables...), append(p.Env, variables...)
	return p
}

func (p *Project) link(target, name string) {
	p.Helper()
	p.Must(os.MkdirAll(filepath.Dir(name), 0o700))
	p.Must(os.Symlink(target, name))
}

// terraformProviders returns the folders that the Makefile has installed, as .../HOST/OWNER/NAME/VERSION/PLATFORM.
func (p *Project) terraformProviders(name, version string) []string {
	p.Helper()
	paths, err := filepath.Glob(filepath.Join(Tool(p, "terraform"), "*", "plugins", "*", "*", name, version, "*"))
	if err != nil || paths == nil {
		p.Fatalf("%s %s is not installed (%v); run these tests through make, which gets it", name, version, err)
	}
	return paths
}

// sourceOf returns the address, HOST/OWNER/NAME, of the provider in an installed folder.
func sourceOf(folder string) string {
	parts := strings.Split(folder, string(filepath.Separator))
	return strings.Join(parts[len(parts)-5:len(parts)-2], "/")
}

// UseTerraform makes the program use a version of one of Terraform's providers, in place of any other.
// The flags are for the plugin.
func (p *Project) UseTerraform(name, version string, flags ...string) {
	p.Helper()
	program := p.Read("Pulumi.yaml")
	p.Must(os.RemoveAll(filepath.Join(p.Dir, "sdks", name)))
	const plugin = snapshot.TerraformPlugin + "@" + terraformPluginVersion
	source := sourceOf(p.terraformProviders(name, version)[0])
	p.Run(append([]string{"pulumi", "package", "add", plugin, "--", source, version}, flags...)...).Exits(0)
	// A YAML program takes the package from sdks, and the note that pulumi adds here would outlast the version.
	p.Write("Pulumi.yaml", program)
}
