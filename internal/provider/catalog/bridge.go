package catalog

import (
	"strings"

	"github.com/blang/semver"
)

// firstReusing is the first release of each provider known to be built on pulumi-terraform-bridge v3.56.0 or later.
// The true first ones may be a few releases earlier.
var firstReusing = map[string]semver.Version{
	"aws":   {Major: 6, Minor: 7},
	"azure": {Major: 5, Minor: 60},
	"gcp":   {Major: 6, Minor: 65},
}

// ReusesUnlisted reports whether that version of a bridged provider is known to be built on a bridge
// that keeps an old name even if __defaults does not list it.
func ReusesUnlisted(pkg, version string) bool {
	first, bridged := firstReusing[pkg]
	if !bridged {
		return false
	}
	// ParseTolerant would take "10" for 10.0.0, and such a version proves nothing.
	release, err := semver.Parse(strings.TrimPrefix(version, "v"))
	return err == nil && release.GTE(first)
}
