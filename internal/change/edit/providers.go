package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
)

var provider = Verb{
	Name: "provider", Summary: "point resources at another provider",
	Help:    "The provider must reach the same objects: with the wrong one, a refresh drops them from the state. Components in the selection are passed over.",
	Example: "--provider default_5_0_0 --to us-east-1",
	options: toOption("the `PROVIDER`: its name, URN, or URN::ID"),
	apply:   applyProvider,
}

var providerVersion = Verb{
	Name: "provider-version", Summary: "change the plugin version of providers",
	Help: "The version, a default provider's name and every reference to it change together. " +
		"Default providers that end up with one name are merged, if their settings agree. " +
		"Select the providers themselves.",
	Example: "--type pulumi:providers:aws --to 6.83.0",
	options: toOption("the new `VERSION`"),
	apply:   applyProviderVersion,
}

func applyProvider(x *run) error {
	managed := slices.DeleteFunc(slices.Clone(x.selected), func(r *snapshot.Resource) bool { return !r.Custom || r.IsProvider() })
	if len(managed) == 0 {
		return errors.New("the selection has only components and providers, which have no provider")
	}
	if x.State.Version < snapshot.FieldSince("provider") {
		return fmt.Errorf("format %d has no providers", x.State.Version)
	}
	target, err := resolve(x.State, x.to[0], func(r *snapshot.Resource) bool { return r.IsProvider() && r.Package() == managed[0].Package() })
	if err != nil {
		return fmt.Errorf("--to must be a provider of %s: %w", managed[0].Package(), absentTarget(err))
	}
	var edits []snapshot.Edit
	var elsewhere []*snapshot.Resource
	for _, r := range managed {
		if r.Package() != target.Package() {
			return fmt.Errorf("%s is not of the package %s; narrow the selection with --type", r.URN, target.Package())
		}
		if r.Provider == target.Reference() {
			continue
		}
		edits = append(edits, snapshot.SetText(r, property.Keys("provider"), target.Reference()), snapshot.Sort())
		if identity.Locate(r).Contradiction(target) != "" {
			elsewhere = append(elsewhere, r)
		}
	}
	if len(elsewhere) > 0 {
		x.notef("Warning: the provider has another %s than %s. A refresh may drop them from the state.",
			identity.Locate(elsewhere[0]).Contradiction(target), someURNs(elsewhere))
	}
	x.notef("Give the resources that provider in the program too, or the next update moves them back.")
	return x.edit(edits...)
}

func applyProviderVersion(x *run) error {
	version, err := semver.Parse(strings.TrimPrefix(x.to[0], "v"))
	if err != nil {
		return fmt.Errorf("--to takes a version such as 6.83.0: %w", err)
	}
	providers := slices.DeleteFunc(slices.Clone(x.selected), func(r *snapshot.Resource) bool { return !r.IsProvider() })
	if len(providers) == 0 {
		return errors.New("the selection has no provider; select one with --type pulumi:providers:PACKAGE or --urn")
	}
	var edits []snapshot.Edit
	names := map[snapshot.URN]snapshot.URN{}
	for _, r := range providers {
		if r.Type != providers[0].Type {
			return fmt.Errorf("the selection has providers of %s and %s, which share no version", providers[0].Package(), r.Package())
		}
		for _, path := range []property.Path{property.Keys("inputs", "version"), property.Keys("outputs", "version")} {
			if old := r.At(path); old.Text() != version.String() && (old.Exists() || path[0].Key == "inputs") {
				edits = append(edits, snapshot.SetText(r, path, version.String()))
			}
		}
		if parts := r.Parts; parts.Name == "default" || strings.HasPrefix(parts.Name, "default_") {
			parts.Name = defaultName(version) + downloadSuffix(r)
			names[r.URN] = parts.URN()
		}
	}
	merges, err := x.planMerges(names)
	if err != nil {
		return err
	}
	if err := x.edit(append(edits, merges...)...); err != nil {
		return err
	}
	// Delete copies may now share a URN with the survivor, which Pulumi allows.
	if err := x.rewriteURNs(snapshot.RenameBy(names)); err != nil {
		return err
	}
	if len(merges) > 0 {
		if err := x.edit(snapshot.Sort()); err != nil {
			return err
		}
	}
	x.notef("Use that version of the SDK in the program too. A plugin may not understand state that a newer one wrote.")
	return nil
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
