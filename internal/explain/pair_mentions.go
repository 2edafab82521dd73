package explain

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// A nameIndex finds the names of candidates within a text, in one pass. It looks for the last word of a name, which in
// a generated one is the random part, and then tries each length that a name with that ending has.
type nameIndex struct {
	owners  map[string]*candidate
	lengths map[string][]int // by the last word, the longest first
}

func newNameIndex() nameIndex { return nameIndex{map[string]*candidate{}, map[string][]int{}} }

func isWordByte(b byte) bool {
	return b >= '0' && b <= '9' || b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z' || b >= 0x80
}

// add records a name, and reports whether it is the owner's: the first to claim a name keeps it.
func (x nameIndex) add(name string, owner *candidate) bool {
	if earlier := x.owners[name]; earlier != nil {
		return earlier == owner
	}
	x.owners[name] = owner
	start := len(name)
	for start > 0 && isWordByte(name[start-1]) {
		start--
	}
	lengths := x.lengths[name[start:]]
	at, known := slices.BinarySearchFunc(lengths, len(name), func(a, b int) int { return cmp.Compare(b, a) })
	if !known {
		x.lengths[name[start:]] = slices.Insert(lengths, at, len(name))
	}
	return true
}

// A mention is the place of a name in a text.
type mention struct {
	start, end int
	owner      *candidate
}

// mentions yields the names in a text, in order. They do not overlap.
func (x nameIndex) mentions(text string) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		wordStart, covered := 0, 0
		for end := range len(text) + 1 {
			if end < len(text) && isWordByte(text[end]) {
				continue
			}
			if m, found := x.endingAt(text[:end], text[wordStart:end], covered); found {
				if !yield(m) {
					return
				}
				covered = end
			}
			wordStart = end + 1
		}
	}
}

// endingAt returns the longest name that ends a text, and does not start before from.
func (x nameIndex) endingAt(text, lastWord string, from int) (mention, bool) {
	if lastWord == "" {
		return mention{}, false
	}
	for _, length := range x.lengths[lastWord] {
		if start := len(text) - length; start >= from && x.owners[text[start:]] != nil {
			return mention{start, len(text), x.owners[text[start:]]}, true
		}
	}
	return mention{}, false
}

// replace returns the text with something else in the place of each name.
func (x nameIndex) replace(text string, with func(owner *candidate) string) string {
	var out strings.Builder
	copied := 0
	for m := range x.mentions(text) {
		out.WriteString(text[copied:m.start] + with(m.owner))
		copied = m.end
	}
	return out.String() + text[copied:]
}
