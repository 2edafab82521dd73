// Package pattern has regular expressions that are fast enough to try on every line of a large log.
//
// Package regexp takes tens of nanoseconds for a byte. Here an automaton that is built from the same expression says,
// with one look-up for a byte, whether there is a match and where it ends. Only the rest is left to regexp.
package pattern

import (
	"regexp"
	"sync"
)

// A Regexp gives the same answers as a regexp.Regexp. It is safe for concurrent use.
type Regexp struct {
	*regexp.Regexp
	automaton func() *automaton
}

// MustCompile is regexp.MustCompile.
func MustCompile(expression string) *Regexp {
	return &Regexp{
		Regexp:    regexp.MustCompile(expression),
		automaton: sync.OnceValue(func() *automaton { return newAutomaton(expression) }),
	}
}

// End returns where the first match ends, or -1.
func (r *Regexp) End(text string) int {
	if end, isKnown := r.automaton().end(text); isKnown {
		return end
	}
	if at := r.Regexp.FindStringIndex(text); at != nil {
		return at[1]
	}
	return -1
}

// MatchString reports whether a text has a match.
func (r *Regexp) MatchString(text string) bool { return r.End(text) >= 0 }

// FindStringIndex returns the span of the first match, or nil.
func (r *Regexp) FindStringIndex(text string) []int {
	if !r.MatchString(text) {
		return nil
	}
	return r.Regexp.FindStringIndex(text)
}

// FindStringSubmatch returns the first match and its groups, or nil.
func (r *Regexp) FindStringSubmatch(text string) []string {
	if !r.MatchString(text) {
		return nil
	}
	return r.Regexp.FindStringSubmatch(text)
}

// FindAllStringSubmatch returns up to n matches with their groups, or all if n is negative.
func (r *Regexp) FindAllStringSubmatch(text string, n int) [][]string {
	if !r.MatchString(text) {
		return nil
	}
	return r.Regexp.FindAllStringSubmatch(text, n)
}

// ReplaceAllString replaces each match by a template.
func (r *Regexp) ReplaceAllString(text, template string) string {
	if !r.MatchString(text) {
		return text
	}
	return r.Regexp.ReplaceAllString(text, template)
}

// ReplaceAllStringFunc replaces each match by what a function makes of it.
func (r *Regexp) ReplaceAllStringFunc(text string, replace func(string) string) string {
	if !r.MatchString(text) {
		return text
	}
	return r.Regexp.ReplaceAllStringFunc(text, replace)
}
