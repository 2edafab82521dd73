// Package credential tells from a name whether the value under it is a credential.
//
// There is no one answer, because a mistake has a different price for each who asks:
//
//   - A scan advises to unset a provider's setting, so it must be sure (setting.go).
//   - A comparison of two providers only sets their credentials aside, so it can be broad (setting.go).
//   - Output must never show a credential, so it takes every hint, in every spelling (hint.go).
package credential

import (
	"slices"
	"strings"
)

// certainWords name a credential wherever they end a name. The lists of the scan and of output add to them.
var certainWords = []string{
	"password", "passphrase", "secret", "token", "secretkey", "accesskey", "apikey", "privatekey",
}

// Fold makes the spellings of a name equal: apiKey, API_KEY and api-key all become apikey.
func Fold(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

func endsInAny(name string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}
