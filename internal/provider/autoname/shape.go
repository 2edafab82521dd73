package autoname

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
)

const (
	digits  = "0123456789"
	hex     = digits + "abcdef"
	letters = "abcdefghijklmnopqrstuvwxyz"
)

// Exact reports whether name is the logical name, a separator and 7 or 8 hex digits, and nothing else.
func Exact(logical, name string) bool {
	rest, ok := strings.CutPrefix(name, logical)
	return ok && startsWithSeparator(rest) && madeOf(rest[1:], hex, 7, 8)
}

// hasWrappedShape reports whether name is the logical name, a dash and 7 hex digits. A cloud may change the case.
func hasWrappedShape(logical, name string) bool {
	suffix, ok := strings.CutPrefix(strings.ToLower(name), strings.ToLower(logical)+"-")
	return ok && madeOf(suffix, hex, 7, 7)
}

func startsWithSeparator(text string) bool { return text != "" && (text[0] == '-' || text[0] == '_') }

// Generated reports whether a provider could have made name from the logical name, in the given shape.
// It allows for what providers do to the logical name: lower case, dropping punctuation, "alias/" and ".fifo".
func Generated(logical, name string, shape catalog.Shape) bool {
	if shape == catalog.UUID {
		return isUUID(name)
	}
	if Exact(logical, name) {
		return true
	}
	suffix, separated, ok := randomPart(logical, name)
	switch {
	case !ok:
		return false
	case shape == catalog.ResizedHex && separated:
		return madeOf(suffix, hex, 1, 64)
	case shape == catalog.ResizedHex:
		return madeOf(suffix, hex, 7, 8) || madeOf(suffix, hex, 3, 3)
	case shape == catalog.Letters && madeOf(suffix, letters, 7, 8):
		return true
	}
	return madeOf(suffix, hex, 7, 8)
}

// GeneratedByKubernetes is Generated for objects, whose suffix was any 8 letters and digits before provider 3.18.1.
// Such a suffix must have a digit, or "web-frontend" would count.
func GeneratedByKubernetes(logical, name string) bool {
	suffix, separated, _ := randomPart(logical, name)
	if !separated {
		return false
	}
	return madeOf(suffix, hex, 8, 8) || madeOf(suffix, digits+letters, 8, 8) && strings.ContainsAny(suffix, digits)
}

// randomPart returns what name adds to the logical name, in lower case and without the separator.
func randomPart(logical, name string) (suffix string, separated, ok bool) {
	if name == "" {
		return "", false, false
	}
	plain := func(text string) string {
		return strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(text), "alias/"), ".fifo")
	}
	whole := strings.ToLower(logical)
	logical, name = plain(logical), plain(name)
	suffix, ok = strings.CutPrefix(name, whole)
	if !ok {
		suffix, ok = cutIgnoringPunctuation(name, logical)
	}
	if !ok || suffix == "" {
		return "", false, false
	}
	if startsWithSeparator(suffix) {
		return suffix[1:], true, true
	}
	return suffix, false, true
}

// cutIgnoringPunctuation cuts the logical name off name, where its punctuation may be dropped or replaced.
func cutIgnoringPunctuation(name, logical string) (string, bool) {
	punctuation := func(c byte) bool { return c < 0x80 && strings.IndexByte(digits+letters, c) < 0 }
	for i := range len(logical) {
		switch {
		case name == "":
			return "", false
		case name[0] == logical[i], punctuation(name[0]) && punctuation(logical[i]):
			name = name[1:]
		case !punctuation(logical[i]):
			return "", false
		}
	}
	return name, true
}

func madeOf(text, alphabet string, shortest, longest int) bool {
	return len(text) >= shortest && len(text) <= longest && strings.Trim(text, alphabet) == ""
}

func isUUID(text string) bool {
	groups := strings.Split(strings.ToLower(text), "-")
	lengths := []int{8, 4, 4, 4, 12}
	if len(groups) != len(lengths) {
		return false
	}
	for i, group := range groups {
		if !madeOf(group, hex, lengths[i], lengths[i]) {
			return false
		}
	}
	return true
}

// IsNameKey reports whether a property's key is of the kind that holds a name.
func IsNameKey(key string) bool {
	switch key {
	case "name", "bucket", "identifier":
		return true
	}
	return strings.HasSuffix(key, "Name") || strings.HasSuffix(key, "Id") || strings.HasSuffix(key, "Identifier")
}

// LastSegment returns what follows the last slash or colon of a path, ID or ARN.
func LastSegment(path string) string { return path[strings.LastIndexAny(path, "/:")+1:] }
