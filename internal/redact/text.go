package redact

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/provider/localpath"
)

const (
	longestName = 200
	longestPath = 1000 // of a URN, an ARN or the like
	longestWord = 64   // a hash
	// namePunctuation is what names and IDs have between their words. Other signs mark prose, code or a password.
	namePunctuation = "-_./:*@,|"
)

// standIn returns what the copy has for a text.
func (r *redactor) standIn(at place, text string) string {
	return memoised(r.standIns.at(at), text, func(text string) string { return r.makeStandIn(at, text) })
}

// makeStandIn is standIn for a caller with a memo of its own. It too gives the same answer each time.
func (r *redactor) makeStandIn(at place, text string) string {
	if text == "" {
		return ""
	}
	if at.role != keyText {
		at.userKeys = false
	}
	standIn := r.byRole(at, text)
	if at.role != ciphertext {
		r.record(at, text, standIn)
	}
	return standIn
}

// byRole covers the texts that are not values, and so are no secret even within one.
func (r *redactor) byRole(at place, text string) string {
	switch at.role {
	case keyText:
		return r.key(text, at.userKeys)
	case pathText:
		return r.path(text)
	case urnText:
		return r.urn(text)
	case referenceText:
		return r.reference(text)
	case typeText:
		return r.typ(text)
	case packageText:
		return r.pkg(text)
	case nameText:
		return r.words.replace(text)
	case stackName:
		return r.stackName(text)
	case keyword, signature:
		if keywords[text] {
			return text
		}
		return r.opaque(text)
	case messageText:
		return r.message(text)
	default:
		return r.value(at, text)
	}
}

func (r *redactor) value(at place, text string) string {
	if text == property.Masked || text == unknownValue {
		return text
	}
	switch at.role {
	case opaqueText, ciphertext:
		return r.opaque(text)
	case magicText:
		if magic, isRight := r.magics[text]; isRight {
			return magic
		}
		return r.opaque(text)
	case base64Text:
		return r.base64(text)
	case floatBits:
		return r.floatBits(text)
	case parameterText:
		return r.parameter(text)
	default:
		return r.settingOrText(at, text)
	}
}

func (r *redactor) settingOrText(at place, text string) string {
	switch {
	case at.secret && !r.words.isGenerated(text):
		return r.opaqueLike(text)
	case at.role == versionText:
		return r.version(text)
	case at.role == jsonText && jsonscan.Check(text) == nil:
		return string(r.rewrite(text, at.as(properties)))
	}
	return r.text(text)
}

// text returns the stand-in for a value that is readable in the original.
func (r *redactor) text(text string) string {
	switch {
	case wholeValues[text]:
		return text
	case r.words.isGenerated(text):
		return r.words.replace(text)
	case r.hidden[text]:
		return r.opaqueLike(text)
	case r.times[text] != "":
		return r.times[text]
	case strings.HasPrefix(text, urnPrefix) && len(text) <= longestPath && !strings.Contains(text, "\n"):
		return r.urn(text)
	case mayBeFilePath(text) && localpath.IsTemporary(text):
		return r.temporaryFile(text)
	case isLikeName(text) || r.words.isName(text):
		return r.words.replace(text)
	}
	return r.opaqueLike(text)
}

func mayBeFilePath(text string) bool {
	return len(text) <= longestPath && (text[0] == '/' || strings.HasPrefix(text[1:], `:\`))
}

// temporaryFile keeps the relation to the asset's hash, which the file is named after.
func (r *redactor) temporaryFile(path string) string {
	start := len(path)
	for start > 0 && isWordByte(path[start-1]) {
		start--
	}
	return "/tmp/" + r.opaque(path) + "/" + r.words.replace(path[start:])
}

func isFullPath(text string) bool {
	startsIt := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	return slices.ContainsFunc([]string{"arn:", "/subscriptions/", "projects/"}, startsIt)
}

// isLikeName reports whether the lengths of a text's words, and the punctuation between them, can do no harm.
func isLikeName(text string) bool {
	if len(text) > longestPath || len(text) > longestName && !isFullPath(text) {
		return false
	}
	word := 0
	for i := range len(text) {
		if word++; !isWordByte(text[i]) {
			word = 0
		}
		if word > longestWord || word == 0 && strings.IndexByte(namePunctuation, text[i]) < 0 {
			return false
		}
	}
	hasUserInURL := strings.Contains(text, "@") && strings.Contains(text, "://")
	return !hasUserInURL && strings.Trim(text, namePunctuation) != ""
}

// stackName keeps the organization that every stack of a DIY backend has.
func (r *redactor) stackName(name string) string {
	const organization = "organization/"
	if rest, found := strings.CutPrefix(name, organization); found {
		return organization + r.words.replace(rest)
	}
	return r.words.replace(name)
}
