package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

var providerVersionVerb = Verb{
	Name:    "provider-version",
	Summary: "change the plugin version of providers",
	Help: "The version, a default provider's name and every reference to it change together. " +
		"Default providers that end up with one name are merged, if their settings agree. " +
		"Select the providers, not the resources that they manage.",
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
		edits = append(edits, setVersion(r, version.String())...)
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
	if slices.ContainsFunc(providers, func(r *snapshot.Resource) bool { return mayBeNewer(r, version) }) {
		x.caveatf("If this is a downgrade, the older plugin may not understand state that the newer one wrote.")
	}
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
	}
	return providers, nil
}

// mayBeNewer reports whether the provider's version is after the given one, or is unknown.
func mayBeNewer(r *snapshot.Resource, version semver.Version) bool {
	old, err := semver.ParseTolerant(r.Inputs.Get("version").Text())
	return err != nil || old.GT(version)
}

// setVersion sets the version in a provider's inputs, and in its outputs if they have one.
func setVersion(r *snapshot.Resource, version string) []snapshot.Edit {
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
