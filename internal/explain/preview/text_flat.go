package preview

import (
	"iter"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
)

var (
	// flatBlock matches a header with a line in brackets behind it: a chat has taken out the line breaks.
	flatBlock = pattern.MustCompile(`[a-z\]]\)(?: *🔒)? +\[(?:id|urn)=`)
	// flatLine matches how a line of a diff starts, or a quoted text, in which none does.
	flatLine = pattern.MustCompile(`"(?:[^"\\]|\\.)*"|` +
		` (?:[+~-]{1,2} ?[\w-]+:[\w./:-]+: \(|\[(?:id=|urn=|provider[=:])|[+~-] [\w.\[\]-]+ *: |[}\]]|Resources:)`)
)

// unflatten yields the lines that a chat has joined into one, or else that line alone.
func unflatten(raw string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for _, match := range findFlatLines(raw) {
			if raw[match[0]] == '"' {
				continue
			}
			if !yield(raw[start:match[0]]) {
				return
			}
			start = match[0]
		}
		yield(raw[start:])
	}
}

func findFlatLines(raw string) [][]int {
	if !strings.Contains(raw, "=") || !flatBlock.MatchString(raw) {
		return nil
	}
	return flatLine.FindAllStringIndex(raw, -1)
}
