// Package localpath recognises the paths that providers leave in a state, and that exist on one machine only.
package localpath

import (
	"regexp"
	"strings"
)

// localModule matches how Node's serialized code loads a module by a path, and not by its package's name.
var localModule = regexp.MustCompile(`\brequire\(["']((?:/|[A-Za-z]:[\\/]|[^"'\n]*\.pnpm[\\/])[^"'\n]*)["']\)`)

// Module returns the first module that a dynamic provider's code loads by such a path, or "".
func Module(code string) string {
	if !strings.Contains(code, "require(") {
		return ""
	}
	if match := localModule.FindStringSubmatch(code); match != nil {
		return match[1]
	}
	return ""
}

var temporaryFile = regexp.MustCompile(
	`^(?:/|[A-Za-z]:\\)(?:(?:.*[\\/])?(?:pulumi-(?:temp-)?asset|(?i:te?mp)[\\/])|(?:private/)?var/folders/)`)

// IsTemporary reports whether a path is that of a file to which the bridge writes an asset, or of any other in a
// temporary folder.
func IsTemporary(path string) bool { return temporaryFile.MatchString(path) }
