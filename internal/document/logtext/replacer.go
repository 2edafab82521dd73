package logtext

import (
	"slices"
	"strings"
)

// A replacer is a strings.Replacer for texts that are rare. It first looks for the bytes that they begin with.
type replacer struct {
	*strings.Replacer
	firstBytes []byte
}

func newReplacer(pairs ...string) replacer {
	r := replacer{Replacer: strings.NewReplacer(pairs...)}
	for pair := range slices.Chunk(pairs, 2) {
		if !slices.Contains(r.firstBytes, pair[0][0]) {
			r.firstBytes = append(r.firstBytes, pair[0][0])
		}
	}
	return r
}

func (r replacer) replace(text string) string {
	for _, first := range r.firstBytes {
		if strings.IndexByte(text, first) >= 0 {
			return r.Replace(text)
		}
	}
	return text
}
