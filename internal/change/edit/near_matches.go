package edit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

const (
	// mostSuggestions bounds the list after "Did you mean".
	mostSuggestions = 3
	// leastSimilarity is the score from which a resource is suggested. Equal texts score 1.
	leastSimilarity = 0.7
	// substringSimilarity is the least score of a text that contains what was asked for.
	substringSimilarity = 0.9
	// longestCompared bounds the cost of a comparison, which is quadratic.
	longestCompared = 200
	// winklerPrefix is the length of the common prefix that Jaro-Winkler rewards.
	winklerPrefix = 4
)

// A nearMatch is a resource that a selector may have been meant for.
type nearMatch struct {
	urn   string
	score float64
}

// A noMatchError is ErrNoMatch with the resources that come closest. Those take a search, so it waits for the question.
type noMatchError struct{ near func() []nearMatch }

func (e noMatchError) Error() string { return ErrNoMatch.Error() + describeNear(e.near()) }
func (e noMatchError) Unwrap() error { return ErrNoMatch }

func (sel *Selector) nearMatches(s *snapshot.Snapshot) []nearMatch {
	names := slices.Concat(sel.URNs, sel.Names, sel.Under, sel.Providers)
	var candidates []nearMatch
	for _, r := range s.Resources {
		score := similarity(names, r.Parts.Name) + similarity(sel.Types, r.Type) + similarity(sel.IDs, r.ID)
		if score >= leastSimilarity && s.First(r.URN) == r {
			candidates = append(candidates, nearMatch{strings.Clone(string(r.URN)), score})
		}
	}
	return nearest(candidates)
}

func nearest(candidates []nearMatch) []nearMatch {
	slices.SortStableFunc(candidates, func(a, b nearMatch) int { return cmp.Compare(b.score, a.score) })
	return candidates[:min(len(candidates), mostSuggestions)]
}

// describeNear returns text to append to an error.
func describeNear(near []nearMatch) string {
	if len(near) == 0 {
		return "; `stack-doctor list` shows the resources of the state"
	}
	text := ". Did you mean:"
	for _, match := range near {
		text += "\n    " + words.Plain(match.urn)
	}
	return text
}

// similarity scores the text against the closest of the patterns, from 0 to 1. Of a URN only the name counts.
func similarity(patterns []string, text string) float64 {
	canCompare := func(text string) bool { return text != "" && len(text) < longestCompared }
	best := 0.0
	for _, pattern := range patterns {
		pattern = cmp.Or(snapshot.URN(pattern).Parts().Name, pattern)
		wanted, found := strings.ToLower(strings.Trim(pattern, "*")), strings.ToLower(text)
		if !canCompare(wanted) || !canCompare(found) {
			continue
		}
		best = max(best, smetrics.JaroWinkler(wanted, found, leastSimilarity, winklerPrefix))
		if strings.Contains(found, wanted) {
			best = max(best, substringSimilarity)
		}
	}
	return best
}

// nearURNs describes the near matches of one URN or name.
func nearURNs(s *snapshot.Snapshot, wanted string) string {
	return describeNear((&Selector{URNs: []string{wanted}}).nearMatches(s))
}
