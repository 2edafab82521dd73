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
	release, err := parseVersion(version)
	return bridged && err == nil && release.GTE(first)
}

// firstMarking is the release of google-native from which it reuses a name only if that is marked as generated.
var firstMarking = semver.Version{Minor: 21}

// ReusesUnmarked reports whether that version of google-native is known to keep an old name that has no marker.
func ReusesUnmarked(version string) bool {
	release, err := parseVersion(version)
	return err == nil && release.LT(firstMarking)
}

// parseVersion is strict. ParseTolerant would take "10" for 10.0.0, and such a version proves nothing.
func parseVersion(version string) (semver.Version, error) {
	return semver.Parse(strings.TrimPrefix(version, "v"))
}
