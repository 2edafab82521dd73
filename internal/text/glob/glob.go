// Package glob matches types, names and URNs against patterns.
package glob

import (
	"strings"
	"unicode/utf8"
)

// special are the characters that do not stand for themselves.
const special = `*?\`

// Match reports whether text matches pattern. A * stands for any characters, / and : included,
// a ? for one, and a backslash makes the next character plain. A text also matches itself.
func Match(pattern, text string) bool {
	if pattern == text {
		return true
	}
	if !strings.HasSuffix(text, plainEnd(pattern)) { // this rules out most texts at once
		return false
	}
	// Each part between stars takes the first place where it fits, which leaves the most for the others.
	// So no choice is ever taken back.
	pattern, text, fits := matchPart(pattern, text)
	for fits && len(pattern) > 1 {
		pattern, text, fits = findPart(pattern[1:], text)
	}
	return fits && (pattern == "*" || text == "")
}

// plainEnd returns an end of the pattern that every text which matches has too.
func plainEnd(pattern string) string {
	start := len(pattern)
	for start > 0 && pattern[start-1] != '*' && pattern[start-1] != '?' && pattern[start-1] != '\\' {
		start--
	}
	return pattern[start:]
}

// findPart is matchPart at the first place where that fits. The pattern's last part must end the text.
func findPart(pattern, text string) (restOfPattern, restOfText string, fits bool) {
	for {
		restOfPattern, restOfText, fits = matchPart(pattern, text)
		if fits && (restOfPattern != "" || restOfText == "") {
			return restOfPattern, restOfText, true
		}
		if text == "" {
			return "", "", false
		}
		_, size := utf8.DecodeRuneInString(text)
		text = text[size:]
	}
}

// matchPart matches the pattern, up to its first star, with the start of the text.
func matchPart(pattern, text string) (restOfPattern, restOfText string, fits bool) {
	for pattern != "" && pattern[0] != '*' {
		isAny := pattern[0] == '?'
		if pattern[0] == '\\' && len(pattern) > 1 {
			pattern = pattern[1:]
		}
		want, wantSize := utf8.DecodeRuneInString(pattern)
		got, gotSize := utf8.DecodeRuneInString(text)
		if text == "" || got != want && !isAny {
			return "", "", false
		}
		pattern, text = pattern[wantSize:], text[gotSize:]
	}
	return pattern, text, true
}

// IsPattern reports whether a text can match any other than itself.
func IsPattern(text string) bool { return strings.ContainsAny(text, special) }
