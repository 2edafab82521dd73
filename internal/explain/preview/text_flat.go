package preview

import (
	"regexp"
	"strings"
)

var (
	// flatBlock matches a header with a line in brackets behind it: a chat has taken out the line breaks.
	flatBlock = regexp.MustCompile(`[a-z\]]\)(?: *🔒)? +\[(?:id|urn)=`)
	// flatLine matches how a line of a diff starts, or a quoted text, in which none does.
	flatLine = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|` +
		` (?:[+~-]{1,2} ?[\w-]+:[\w./:-]+: \(|\[(?:id=|urn=|provider[=:])|[+~-] [\w.\[\]-]+ *: |[}\]]|Resources:)`)
)

// unflatten returns the lines that a chat has joined into one, or else that line alone.
func unflatten(raw string) []string {
	if !strings.Contains(raw, " [") || !flatBlock.MatchString(raw) {
		return []string{raw}
	}
	var lines []string
	start := 0
	for _, match := range flatLine.FindAllStringIndex(raw, -1) {
		if raw[match[0]] != '"' {
			lines, start = append(lines, raw[start:match[0]]), match[0]
		}
	}
	return append(lines, raw[start:])
}
