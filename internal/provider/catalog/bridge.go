package catalog

import (
	"slices"
	"strconv"
	"strings"
)

// release is a major, minor and patch number.
type release [3]int

// firstReusing is the first release of each provider known to be built on pulumi-terraform-bridge v3.56.0 or later.
// The true first ones may be a few releases earlier.
var firstReusing = map[string]release{
	"aws":   {6, 7, 0},
	"azure": {5, 60, 0},
	"gcp":   {6, 65, 0},
}

// ReusesUnlisted reports whether that version of a bridged provider is known to be built on a bridge
// that keeps an old name even if __defaults does not list it.
func ReusesUnlisted(pkg, version string) bool {
	first, bridged := firstReusing[pkg]
	if !bridged {
		return false
	}
	version, _, _ = strings.Cut(strings.TrimPrefix(version, "v"), "+")
	version, _, prerelease := strings.Cut(version, "-")
	r, ok := parseRelease(version)
	if !ok {
		return false
	}
	order := slices.Compare(r[:], first[:])
	return order > 0 || (order == 0 && !prerelease)
}

func parseRelease(version string) (r release, ok bool) {
	parts := strings.Split(version, ".")
	if len(parts) != len(r) {
		return r, false
	}
	for i, part := range parts {
		n, err := strconv.Atoi(part)
		if err != nil {
			return r, false
		}
		r[i] = n
	}
	return r, true
}
