package snapshot

import (
	"cmp"
	"strings"
)

// PluginVersion returns the version that a provider's entry asks for, without a leading "v", or "" if it has none.
func (r *Resource) PluginVersion() string {
	version := cmp.Or(r.Inputs.Get("version").Text(), r.Inputs.Get("__internal", "version").Text())
	return strings.TrimPrefix(version, "v")
}
