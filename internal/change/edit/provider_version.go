package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var providerVersionVerb = Verb{
	Name:    "provider-version",
	Summary: "change the plugin version of providers",
	Help: "The version, a default provider's name and every reference to it change together. " +
		"Default providers that end up with one name are merged, if their settings agree. " +
		"Select the providers, not the resources that they manage. " +
		"For a provider that the plugin terraform-provider runs, it changes the version of the Terraform provider.",
	Example:   "--type pulumi:providers:aws --to 6.83.0",
	newAction: func() action { return &providerVersion{} },
}

type providerVersion struct {
	to single
}

func (a *providerVersion) options() []Option {
	return []Option{required(a.to.option("to", "the new `VERSION`"))}
}

func (a *providerVersion) apply(x *run) error {
	version, err := semver.Parse(strings.TrimPrefix(a.to.text(), "v"))
	if err != nil {
		return fmt.Errorf("--to takes a version such as 6.83.0: %w", err)
	}
	providers, err := providersOfOnePackage(x.selected)
	if err != nil {
		return err
	}
	var edits []snapshot.Edit
	newURNs := map[snapshot.URN]snapshot.URN{}
	for _, r := range providers {
		changed, err := setVersion(r, version.String())
		if err != nil {
			return err
		}
		edits = append(edits, changed...)
		if old := r.Plugin().WrappedVersion(); old != "" && changed != nil { // the diff hides the parameter
			x.notef("%s now runs version %s, in place of %s.", r.Parts.Name, version, x.mask.Text(old))
		}
		parts := r.Parts
		if parts.Name == "default" || strings.HasPrefix(parts.Name, "default_") {
			parts.Name = defaultName(version) + downloadSuffix(r)
			newURNs[r.URN] = parts.URN()
		}
	}
	merges, err := x.planMerges(newURNs)
	if err != nil {
		return err
	}
	if err := x.edit(append(edits, merges...)...); err != nil {
		return err
	}
	// Delete copies may now share a URN with the survivor, which Pulumi allows.
	if err := x.rewriteURNs(snapshot.RenameBy(newURNs)); err != nil {
		return err
	}
	x.caveatf("Use that version of the provider's SDK in the program too.")
	x.warnOfJump(providers, version)
	if len(merges) == 0 {
		return nil
	}
	return x.edit(snapshot.Sort())
}

// providersOfOnePackage returns the providers in a selection. It refuses none, and those of several packages.
func providersOfOnePackage(selected []*snapshot.Resource) ([]*snapshot.Resource, error) {
	providers := filter(selected, (*snapshot.Resource).IsProvider)
	if len(providers) == 0 {
		return nil, errors.New("the selection has no provider; " +
			"select one with --type pulumi:providers:PACKAGE or --urn")
	}
	for _, r := range providers {
		if r.Type != providers[0].Type {
			return nil, fmt.Errorf("the selection has providers of two packages, %s and %s; select those of one",
				providers[0].Package(), r.Package())
		}
		if first, own := providers[0].Plugin().Name, r.Plugin().Name; first != own {
			return nil, fmt.Errorf("the selection has providers of two plugins, %s and %s, whose versions have "+
				"nothing in common; select those of one with --urn", words.Plain(first), words.Plain(own))
		}
	}
	return providers, nil
}

// warnOfJump warns of a downgrade, and of a new major version. The edit converts no resource's state for either.
func (x *run) warnOfJump(providers []*snapshot.Resource, version semver.Version) {
	var notes []string
	for _, r := range providers {
		old, err := semver.ParseTolerant(r.ProviderVersion())
		jump := fmt.Sprintf("Warning: from %s to %s is ", old, version)
		switch {
		case err != nil:
			notes = append(notes, "The old version is not known. "+
				"If this is a downgrade, the older plugin may not understand state that the newer one wrote.")
		case old.Major > version.Major:
			notes = append(notes, jump+"a downgrade, across a major version. "+afterDowngrade)
		case old.GT(version):
			notes = append(notes, jump+"a downgrade. "+afterDowngrade)
		case old.Major < version.Major:
			notes = append(notes, jump+"a jump across a major version. "+afterMajorUpgrade)
		}
	}
	for _, note := range slices.Compact(slices.Sorted(slices.Values(notes))) {
		x.caveatf("%s", note)
	}
}

const (
	afterDowngrade = "The older provider may refuse or misread what the newer one wrote. " +
		"If it does, take those resources from a state from before the upgrade, with `stack-doctor restore`."
	afterMajorUpgrade = "The new provider may lack a type, or read a stored property differently, " +
		"and this edit converts no resource. Read the provider's upgrade guide, and a preview, before any update."
)

// setVersion returns the edits after which the engine runs another version for a provider's entry.
func setVersion(r *snapshot.Resource, version string) ([]snapshot.Edit, error) {
	plugin := r.Plugin()
	if !plugin.Parameterized {
		return setLabel(r, version), nil
	}
	parameter, possible := plugin.ParameterFor(version)
	if !possible {
		return nil, fmt.Errorf("the plugin %s decides by a parameter which version of %s it runs, and the parameter "+
			"of %s has no version that can be changed. Change the version in the program, and run `pulumi up`",
			words.Plain(plugin.Name), r.Package(), r.URN)
	}
	var edits []snapshot.Edit
	if plugin.WrappedVersion() != version {
		edits = append(edits, snapshot.SetText(r, snapshot.ParameterPath(), parameter))
	}
	if !r.IsLabelledAsItsPlugin() {
		edits = append(edits, setLabel(r, version)...)
	}
	return edits, nil
}

// setLabel sets the version in a provider's inputs, and in its outputs if they have one.
func setLabel(r *snapshot.Resource, version string) []snapshot.Edit {
	var edits []snapshot.Edit
	input, output := property.Keys("inputs", "version"), property.Keys("outputs", "version")
	if r.At(input).Text() != version {
		edits = append(edits, snapshot.SetText(r, input, version))
	}
	if old := r.At(output); old.Exists() && old.Text() != version {
		edits = append(edits, snapshot.SetText(r, output, version))
	}
	return edits
}

// defaultName returns the name that the engine gives the default provider of a version.
func defaultName(version semver.Version) string {
	name := fmt.Sprintf("default_%d_%d_%d", version.Major, version.Minor, version.Patch)
	for _, pre := range version.Pre {
		name += "_" + pre.String()
	}
	for _, build := range version.Build {
		name += "_" + build
	}
	return name
}

// downloadSuffix returns what follows the version in a default provider's name: its plugin's address, if it has one.
func downloadSuffix(r *snapshot.Resource) string {
	name := r.Parts.Name
	if old, err := semver.ParseTolerant(r.Inputs.Get("version").Text()); err == nil {
		if suffix, ok := strings.CutPrefix(name, defaultName(old)); ok && (suffix == "" || suffix[0] == '_') {
			return suffix
		}
	}
	if suffix := strings.TrimLeft(strings.TrimPrefix(name, "default"), "_0123456789"); suffix != "" {
		return "_" + suffix
	}
	return ""
}
