package snapshot

import (
	"cmp"
	"encoding/base64"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// PluginSettings is the input in which the engine records how to start a provider's plugin.
const PluginSettings = "__internal"

const parameterKey = "parameterization"

// TerraformPlugin is the plugin that serves any of Terraform's providers, through the bridge.
const TerraformPlugin = "terraform-provider"

// A Plugin is the program that the engine starts for a provider. Versions have no leading "v", and are "" if unknown.
type Plugin struct {
	Name, Version string
	// Parameterized is set if the plugin can serve many packages, and is told by a parameter which one.
	Parameterized bool
	// Parameter is that parameter. Only the plugin knows its form, so it is absent unless it is JSON.
	Parameter property.Value
}

// Plugin returns the plugin that a provider's entry asks for.
func (r *Resource) Plugin() Plugin {
	settings := r.Inputs.Get(PluginSettings)
	plugin := Plugin{Name: cmp.Or(settings.Get("name").Text(), r.Package())}
	encoded := settings.Get(parameterKey)
	if !encoded.Exists() {
		plugin.Version = versionText(r.Inputs.Get("version"))
		return plugin
	}
	plugin.Parameterized, plugin.Version = true, versionText(settings.Get("version"))
	if decoded, err := base64.StdEncoding.DecodeString(encoded.Text()); err == nil {
		plugin.Parameter = property.Parse(string(decoded))
	}
	return plugin
}

// WrapsTerraform reports whether the plugin runs one of Terraform's providers. Its types and its generated names are
// then not those of Pulumi's own provider of the same name.
func (p Plugin) WrapsTerraform() bool { return p.Parameterized && p.Name == TerraformPlugin }

// WrappedVersion returns the version of the Terraform provider that the plugin runs. It is "" for any other plugin,
// and for a provider that is given by a local path.
func (p Plugin) WrappedVersion() string {
	if !p.WrapsTerraform() {
		return ""
	}
	return versionText(p.Parameter.Get("remote", "version"))
}

// HidesVersion reports whether the version that runs follows from a parameter that only the plugin understands.
func (p Plugin) HidesVersion() bool { return p.Parameterized && p.WrappedVersion() == "" }

// ParameterPath returns where a provider's entry holds the parameter of its plugin.
func ParameterPath() property.Path { return property.Keys("inputs", PluginSettings, parameterKey) }

// ParameterFor returns the parameter, as an entry holds it, for another version of the same Terraform provider.
// That is only possible where there is a WrappedVersion.
func (p Plugin) ParameterFor(version string) (encoded string, possible bool) {
	if p.WrappedVersion() == "" {
		return "", false
	}
	text, old := p.Parameter.Raw, p.Parameter.Get("remote", "version")
	text = text[:old.Offset] + jsonscan.Quote(version) + text[old.End():]
	return base64.StdEncoding.EncodeToString([]byte(text)), true
}

// ProviderVersion returns the version of the package that a provider's entry serves, or "" if it does not show one.
func (r *Resource) ProviderVersion() string {
	plugin := r.Plugin()
	if !plugin.Parameterized {
		return plugin.Version
	}
	if wrapped := plugin.WrappedVersion(); wrapped != "" || r.IsLabelledAsItsPlugin() {
		return wrapped
	}
	return versionText(r.Inputs.Get("version"))
}

// IsLabelledAsItsPlugin reports whether the input "version" of a parameterized provider is that of its plugin, and not
// that of its package. The engine writes it so for an explicit provider whose program names no version.
func (r *Resource) IsLabelledAsItsPlugin() bool {
	plugin := r.Plugin()
	return plugin.Parameterized && !r.IsDefaultProvider() && versionText(r.Inputs.Get("version")) == plugin.Version
}

func versionText(version property.Value) string { return strings.TrimPrefix(version.Text(), "v") }
