package preview

import (
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// A shownValue is a value as far as one line shows it.
type shownValue struct {
	raw          string // JSON, or "" if the value is on the lines below
	opens        byte   // '{' or '[' if those are its members
	isEncoded    bool   // it is a string that Pulumi shows as the JSON or YAML in it
	opensPassage bool
}

const (
	unknown = `"` + sig.UnknownStringValue + `"`
	masked  = `"` + property.Masked + `"`
	// unreadable stands for a value that the text hides or has lost.
	unreadable = `"[not shown]"`
)

var (
	// literals has the words of old versions too. In those, an update shows "undefined" for what it does not know yet.
	literals = map[string]string{
		"true": "true", "false": "false", "<null>": "null", "{}": "{}", "[]": "[]",
		property.Masked: masked, "[unknown]": unknown, "undefined": unknown,
	}
	unknownValue = pattern.MustCompile(`^(?:output|computed)<[^ ]*>$`)
	number       = pattern.MustCompile(`^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d{1,3})?$`)
	encoding     = pattern.MustCompile(`^\((?:json|yaml)(?: => (?:json|yaml))?\) `)
	asset        = pattern.MustCompile(`^(asset|archive)\((?:(\w+):)?(\w*)(->\w*)?\) \{`)
)

// readValues reads what follows a key: one value, or two with an arrow. It returns nil for anything else.
func readValues(text string) []shownValue {
	if match := asset.FindStringSubmatch(text); match != nil {
		return assetValues(match, !strings.HasSuffix(text, " }"))
	}
	first, rest, ok := cutValue(text)
	if ok && rest == "" {
		return []shownValue{first}
	}
	rest, hasArrow := strings.CutPrefix(strings.TrimLeft(rest, " "), "=>")
	if !ok || !hasArrow || first.opens != 0 {
		return nil
	}
	second, rest, ok := cutValue(strings.TrimLeft(rest, " "))
	if !ok || rest != "" {
		return nil
	}
	return []shownValue{first, second}
}

// assetValues stands for an asset or an archive by its kind and its hash, which is all that Pulumi compares.
func assetValues(match []string, continues bool) []shownValue {
	withHash := func(hash string) shownValue {
		return shownValue{raw: `"` + match[1] + "(" + match[2] + ":" + hash + `)"`, opensPassage: continues}
	}
	if hash, changes := strings.CutPrefix(match[4], "->"); changes {
		return []shownValue{withHash(match[3]), withHash(hash)}
	}
	return []shownValue{withHash(match[3])}
}

// cutValue reads the value at the start of text.
func cutValue(text string) (v shownValue, rest string, ok bool) {
	if strings.HasPrefix(text, `"`) {
		quoted, err := strconv.QuotedPrefix(text)
		plain, _ := strconv.Unquote(quoted)
		return shownValue{raw: jsonscan.Quote(plain)}, text[len(quoted):], err == nil
	}
	kind := encoding.FindString(text)
	word, _, _ := strings.Cut(text[len(kind):], " ")
	v.isEncoded, rest = kind != "", text[len(kind)+len(word):]
	switch {
	case word == "{", word == "[":
		v.opens = word[0]
	case literals[word] != "":
		v.raw = literals[word]
	case unknownValue.MatchString(word):
		v.raw = unknown
	case number.MatchString(word):
		v.raw = word
	default:
		return v, rest, false
	}
	return v, rest, true
}
