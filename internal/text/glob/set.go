package glob

import (
	"slices"
	"strings"
)

// longestKey is enough bytes to tell the names in URNs apart.
const longestKey = 8

// A Set finds which of many patterns match a text. It files each pattern under a key, a few bytes that every match
// has, and tries only those whose key is in the text. The zero value is empty.
type Set struct {
	patterns   []string
	byKey      map[string][]int
	keyLengths []int
}

// Add appends a pattern.
func (s *Set) Add(pattern string) {
	if s.byKey == nil {
		s.byKey = map[string][]int{}
	}
	key := s.rarestKey(pattern)
	s.byKey[key] = append(s.byKey[key], len(s.patterns))
	s.patterns = append(s.patterns, pattern)
	if !slices.Contains(s.keyLengths, len(key)) {
		s.keyLengths = append(s.keyLengths, len(key))
	}
}

// rarestKey returns the piece of a pattern's plain text that is the key of the fewest others, or "" if it has none.
func (s *Set) rarestKey(pattern string) (rarest string) {
	for plain := range strings.FieldsFuncSeq(pattern, func(c rune) bool { return strings.ContainsRune(special, c) }) {
		length := min(len(plain), longestKey)
		for start := range len(plain) - length + 1 {
			if key := plain[start : start+length]; rarest == "" || len(s.byKey[key]) <= len(s.byKey[rarest]) {
				rarest = key
			}
		}
	}
	return rarest
}

// Matching returns the indexes of the patterns that match text, in order.
func (s *Set) Matching(text string) []int {
	var indexes []int
	tried := map[string]bool{}
	for _, length := range s.keyLengths {
		for start := range len(text) - length + 1 {
			if key := text[start : start+length]; s.byKey[key] != nil && !tried[key] {
				tried[key] = true
				indexes = append(indexes, s.byKey[key]...)
			}
		}
	}
	slices.Sort(indexes)
	return slices.DeleteFunc(indexes, func(i int) bool { return !Match(s.patterns[i], text) })
}
