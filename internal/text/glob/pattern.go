package glob

import "strings"

// IsPattern reports whether a text can match any other than itself.
func IsPattern(text string) bool { return strings.ContainsAny(text, `*?\`) }
