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

// nearMatches suggests the resources that come closest, as text to append to an error.
func (sel *Selector) nearMatches(s *snapshot.Snapshot) string {
	type candidate struct {
		urn   snapshot.URN
		score float64
	}
	names := slices.Concat(sel.URNs, sel.Names, sel.Under, sel.Providers)
	var candidates []candidate
	for _, r := range s.Resources {
		score := similarity(names, r.Parts.Name) + similarity(sel.Types, r.Type) + similarity(sel.IDs, r.ID)
		if score >= leastSimilarity && s.First(r.URN) == r {
			candidates = append(candidates, candidate{r.URN, score})
		}
	}
	if len(candidates) == 0 {
		return "; `stack-doctor list` shows the resources of the state"
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	text := ". Did you mean:"
	for _, c := range candidates[:min(len(candidates), mostSuggestions)] {
		text += "\n    " + words.Plain(string(c.urn))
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

// nearURNs is nearMatches for one URN or name.
func nearURNs(s *snapshot.Snapshot, wanted string) string {
	return (&Selector{URNs: []string{wanted}}).nearMatches(s)
}
