package glob

import "slices"

// A Set finds which of many patterns match a text. It tries only those whose plain end the text has, as patterns for
// URNs mostly end with a name. The zero value is empty.
type Set struct {
	patterns   []string
	byEnd      map[string][]int
	endLengths []int
}

// Add appends a pattern.
func (s *Set) Add(pattern string) {
	if s.byEnd == nil {
		s.byEnd = map[string][]int{}
	}
	end := plainEnd(pattern)
	s.byEnd[end] = append(s.byEnd[end], len(s.patterns))
	s.patterns = append(s.patterns, pattern)
	if !slices.Contains(s.endLengths, len(end)) {
		s.endLengths = append(s.endLengths, len(end))
	}
}

// Matching returns the indexes of the patterns that match text, in order.
func (s *Set) Matching(text string) []int {
	var indexes []int
	for _, length := range s.endLengths {
		if length > len(text) {
			continue
		}
		for _, i := range s.byEnd[text[len(text)-length:]] {
			if Match(s.patterns[i], text) {
				indexes = append(indexes, i)
			}
		}
	}
	slices.Sort(indexes)
	return indexes
}
