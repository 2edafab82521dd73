package mask

import (
	"slices"
	"strings"
)

// shortestPart is the length from which a secret is also looked for inside other text.
// Shorter ones would turn up by chance.
const shortestPart = 6

// A textSet finds any of many texts in one pass. It compares rolling hashes, so a long member costs no more than a
// short one, and a collision could only hide too much.
type textSet struct {
	whole   map[string]bool
	hashes  map[uint64]bool
	windows map[string][]window // by the members' first shortestPart bytes
}

// A window is a member's length, with hashBase to the power of that.
type window struct {
	length int
	power  uint64
}

const hashBase = 0x100000001b3

func newTextSet() *textSet {
	return &textSet{map[string]bool{}, map[uint64]bool{}, map[string][]window{}}
}

// plusAsSpace makes the two equal, as they are in a URL's query. To unescape one would spoil base64.
func plusAsSpace(text string) string { return strings.ReplaceAll(text, "+", " ") }

func (s *textSet) has(text string) bool { return s.whole[plusAsSpace(text)] }

func (s *textSet) isEmpty() bool { return len(s.whole) == 0 }

// add also takes what unescaping makes of the text, because search unescapes a secret along with what is around it.
func (s *textSet) add(text string) {
	for range mostEscapes + 1 {
		text = plusAsSpace(text)
		if text == "" || s.whole[text] {
			return
		}
		s.whole[text] = true
		if len(text) >= shortestPart {
			s.index(text)
		}
		text = unescape(text)
	}
}

func (s *textSet) index(text string) {
	hash, w := uint64(0), window{len(text), 1}
	for i := range len(text) {
		hash = hash*hashBase + uint64(text[i])
		w.power *= hashBase
	}
	s.hashes[hash] = true
	if head := text[:shortestPart]; !slices.Contains(s.windows[head], w) {
		s.windows[head] = append(s.windows[head], w)
	}
}

func (s *textSet) find(text string) []span {
	text = plusAsSpace(text)
	if s.whole[text] {
		return []span{{0, len(text)}}
	}
	var found []span
	var prefixes []uint64
	for start := 0; start+shortestPart <= len(text); start++ {
		for _, w := range s.windows[text[start:start+shortestPart]] {
			if prefixes == nil {
				prefixes = prefixHashes(text)
			}
			end := start + w.length
			if end <= len(text) && s.hashes[prefixes[end]-prefixes[start]*w.power] {
				found = append(found, span{start, end})
			}
		}
	}
	return found
}

func prefixHashes(text string) []uint64 {
	hashes := make([]uint64, len(text)+1)
	for i := range len(text) {
		hashes[i+1] = hashes[i]*hashBase + uint64(text[i])
	}
	return hashes
}

// occursIn reports whether the text holds a member, however that is encoded.
func (s *textSet) occursIn(text string) bool { return !s.isEmpty() && len(decoding(s.find)(text)) > 0 }
