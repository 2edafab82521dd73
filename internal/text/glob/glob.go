// Package glob matches types, names and URNs against patterns.
package glob

import "github.com/tidwall/match"

// Match reports whether text matches pattern. A * stands for any characters, / and : included,
// a ? for one, and a backslash makes the next character plain.
func Match(pattern, text string) bool {
	// The limit stops a pattern with many stars from taking exponential time.
	const complexity = 10_000
	matched, _ := match.MatchLimit(text, pattern, complexity)
	return matched || pattern == text
}
