package explain

import (
	"slices"
	"strings"
	"unicode"
)

// This file chooses among resources with equal inputs, by their logical names.

// mostWords bounds the work on one name.
const mostWords = 32

// wordsOfName splits a logical name at punctuation, and where a capital follows a small letter.
func wordsOfName(name string) []string {
	var words []string
	var word []rune
	endWord := func() {
		if len(word) > 0 {
			words = append(words, strings.ToLower(string(word)))
		}
		word = word[:0]
	}
	for _, r := range name {
		isInWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		startsWord := unicode.IsUpper(r) && len(word) > 0 && unicode.IsLower(word[len(word)-1])
		if (!isInWord || startsWord) && len(words) < mostWords {
			endWord()
		}
		if isInWord {
			word = append(word, r)
		}
	}
	endWord()
	return words
}

// readName fills in the forms of the logical name, once the parent is known.
func (c *candidate) readName() {
	words, ofParent := wordsOfName(c.URN.Name()), wordsOfName(c.parent.Name())
	c.wholeName = strings.Join(words, "-")
	if !c.parent.IsRoot() && len(ofParent) <= len(words) && slices.Equal(words[:len(ofParent)], ofParent) {
		words = words[len(ofParent):]
	}
	c.ownName = strings.Join(words, "-")
}

// A namesakeKey is a name that the deletes, or the creates, of a kind have.
type namesakeKey struct {
	kind, name string
	isNew      bool
}

func (p *pairing) countNamesakes(c *candidate, change int) {
	p.namesakes[namesakeKey{c.kind, c.URN.Name(), c.isNew()}] += change
	p.namesakes[namesakeKey{c.kind, c.ownName, c.isNew()}] += change
}

// hasNamesake reports whether a single candidate on the other side has the name of this one.
// That may well be its true partner, with an input changed.
func (p *pairing) hasNamesake(c *candidate) bool {
	has := func(name string) bool { return p.namesakes[namesakeKey{c.kind, name, !c.isNew()}] > 0 }
	return has(c.URN.Name()) || has(c.ownName)
}

// pairByNames pairs within a group of candidates that are alike, from the strongest likeness of names to none at all.
// try makes a pair if nothing else speaks against it.
func (p *pairing) pairByNames(group []*candidate, try func(old, next *candidate)) {
	if !slices.ContainsFunc(group, func(c *candidate) bool { return c.isNew() != group[0].isNew() }) {
		return
	}
	for _, keyOf := range []func(*candidate) string{
		func(c *candidate) string { return c.URN.Name() },
		func(c *candidate) string { return p.token(c.parent) + "\x00" + c.ownName },
		func(c *candidate) string { return c.ownName },
	} {
		for _, namesakes := range groupBy(onlySingles(group), keyOf) {
			if old, next, ok := asPair(namesakes); ok {
				try(old, next)
			}
		}
	}
	tryWithoutRivals := func(group []*candidate) {
		if old, next, ok := asPair(group); ok && !p.hasNamesake(old) && !p.hasNamesake(next) {
			try(old, next)
		}
	}
	for _, related := range groupByAffix(onlySingles(group)) {
		tryWithoutRivals(related)
	}
	tryWithoutRivals(onlySingles(group))
}

// groupByAffix puts each candidate with the one of the other side whose whole name begins or ends its own.
// Of several such names the longest counts.
func groupByAffix(group []*candidate) [][]*candidate {
	names := map[namesakeKey]bool{}
	for _, c := range group {
		names[namesakeKey{name: c.wholeName, isNew: c.isNew()}] = true
	}
	return groupBy(group, func(c *candidate) string {
		// Each round takes one more word off the end of start, and off the start of end.
		for start, end := c.wholeName, c.wholeName; strings.Contains(start, "-"); {
			start, end = start[:strings.LastIndexByte(start, '-')], end[strings.IndexByte(end, '-')+1:]
			hasStart := names[namesakeKey{name: start, isNew: !c.isNew()}]
			hasEnd := names[namesakeKey{name: end, isNew: !c.isNew()}]
			switch {
			case hasStart && hasEnd && start != end:
				return c.wholeName
			case hasStart:
				return start
			case hasEnd:
				return end
			}
		}
		return c.wholeName
	})
}
