package edit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/blang/semver"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// planMerges returns the edits that leave one live provider for each new URN, as the engine has one default provider
// for each version. The providers that would share a URN are rivals: one survives, and takes over the resources of
// the others.
func (x *run) planMerges(newURNs map[snapshot.URN]snapshot.URN) ([]snapshot.Edit, error) {
	renamed := snapshot.RenameBy(newURNs)
	rivals := map[snapshot.URN][]*snapshot.Resource{}
	for _, r := range x.State.Resources {
		if r.IsProvider() && !r.Delete {
			rivals[renamed(r.URN)] = append(rivals[renamed(r.URN)], r)
		}
	}
	var edits []snapshot.Edit
	successors := map[string]*snapshot.Resource{} // by the reference of a provider that goes
	for _, urn := range slices.Compact(slices.Sorted(maps.Values(newURNs))) {
		if len(rivals[urn]) < 2 {
			continue
		}
		kept := chooseSurvivor(rivals[urn], urn)
		for _, r := range filter(rivals[urn], func(r *snapshot.Resource) bool { return r != kept }) {
			if key := differingSetting(kept, r); key != "" {
				return nil, cannotMerge(kept, r, key)
			}
			successors[r.Reference()] = kept
			edits = append(edits, snapshot.Remove(r))
			x.notef("The provider %s is merged into %s, as their settings agree.", r.Parts.Name, urn.Name())
		}
		edits = append(edits, strictestFlags(kept, rivals[urn])...)
	}
	for _, r := range x.State.All {
		if kept := successors[r.Provider]; kept != nil {
			edits = append(edits, snapshot.SetText(r, property.Keys("provider"), kept.Reference()))
		}
	}
	return edits, nil
}

func cannotMerge(a, b *snapshot.Resource, key string) error {
	problem := "their setting " + key + " differs"
	if holdsCiphertext([]*snapshot.Resource{a, b}) && a.Inputs.Get(key).IsSecret() && b.Inputs.Get(key).IsSecret() {
		problem = "their setting " + key + " is encrypted; an export made with --show-secrets lets it be compared"
	}
	return fmt.Errorf("the providers %s and %s would have to be merged, but %s. If they reach the same objects, "+
		"move the resources with `edit provider`, and then forget the old provider",
		a.Parts.Name, b.Parts.Name, problem)
}

// chooseSurvivor prefers the provider that has the URN already, and then the newest.
func chooseSurvivor(rivals []*snapshot.Resource, urn snapshot.URN) *snapshot.Resource {
	if i := slices.IndexFunc(rivals, func(r *snapshot.Resource) bool { return r.URN == urn }); i >= 0 {
		return rivals[i]
	}
	version := func(r *snapshot.Resource) semver.Version {
		parsed, _ := semver.ParseTolerant(r.ProviderVersion()) // none counts as the oldest
		return parsed
	}
	return slices.MaxFunc(rivals, func(a, b *snapshot.Resource) int { return version(a).Compare(version(b)) })
}

// differingSetting names a setting by which two providers may reach different objects, or returns "".
// Two ciphertexts that differ may hide one value, but that cannot be known.
func differingSetting(a, b *snapshot.Resource) string {
	for _, r := range []*snapshot.Resource{a, b} {
		for key := range r.Inputs.Members() {
			isOfPlugin := key == "version" || key == snapshot.PluginSettings
			if !isOfPlugin && !sameSetting(key, a.Inputs.Get(key), b.Inputs.Get(key)) {
				return key
			}
		}
		for key := range r.Inputs.Get(snapshot.PluginSettings).Members() {
			if !samePluginSetting(key, a, b) {
				return key
			}
		}
	}
	return ""
}

// samePluginSetting is sameSetting for how the plugin is started. Versions do not count, also within a parameter.
func samePluginSetting(key string, a, b *snapshot.Resource) bool {
	first, second := a.Inputs.Get(snapshot.PluginSettings, key), b.Inputs.Get(snapshot.PluginSettings, key)
	asSecond, possible := a.Plugin().ParameterFor(b.Plugin().WrappedVersion())
	return key == "version" || sameSetting(key, first, second) || possible && asSecond == second.Text()
}

// sameSetting reports whether two values of a provider's setting reach the same objects.
func sameSetting(key string, a, b property.Value) bool {
	// Each version fills in its own defaults. Those that only skip a validation do not change which objects it reaches.
	isFilledIn := strings.HasPrefix(key, "skip") && (!a.Exists() || !b.Exists())
	if key == snapshot.Defaults || isFilledIn {
		return true
	}
	return !a.IsSet() && !b.IsSet() || property.Equal(a, b)
}

// strictestFlags gives the survivor the flags against deletion that any of the rivals has.
func strictestFlags(kept *snapshot.Resource, rivals []*snapshot.Resource) []snapshot.Edit {
	var edits []snapshot.Edit
	for _, flag := range []string{"protect", "retainOnDelete"} {
		has := func(r *snapshot.Resource) bool { return r.Entry.Get(flag).IsTrue() }
		if !has(kept) && slices.ContainsFunc(rivals, has) {
			edits = append(edits, snapshot.Set(kept, property.Keys(flag), "true"))
		}
	}
	return edits
}
