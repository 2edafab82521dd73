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

// ownName returns the logical name without its parent's in front, which is how components name their children.
func (c *candidate) ownName() string {
	words, ofParent := wordsOfName(c.URN.Name()), wordsOfName(c.parent.Name())
	if !c.parent.IsRoot() && len(ofParent) <= len(words) && slices.Equal(words[:len(ofParent)], ofParent) {
		words = words[len(ofParent):]
	}
	return strings.Join(words, "-")
}

// A namesakeKey is a name that the deletes, or the creates, of a kind have.
type namesakeKey struct {
	kind, name string
	isNew      bool
}

func (p *pairing) countNamesakes(c *candidate, change int) {
	p.namesakes[namesakeKey{c.kind, c.URN.Name(), c.isNew()}] += change
	p.namesakes[namesakeKey{c.kind, c.ownName(), c.isNew()}] += change
}

// hasNamesake reports whether a single candidate on the other side has the name of this one.
// That may well be its true partner, with an input changed.
func (p *pairing) hasNamesake(c *candidate) bool {
	has := func(name string) bool { return p.namesakes[namesakeKey{c.kind, name, !c.isNew()}] > 0 }
	return has(c.URN.Name()) || has(c.ownName())
}

// pairByNames pairs within a group of candidates that are alike, from the strongest likeness of names to none at all.
// try makes a pair if nothing else speaks against it.
func (p *pairing) pairByNames(group []*candidate, try func(old, next *candidate)) {
	if len(group) < 2 {
		return
	}
	for _, keyOf := range []func(*candidate) string{
		func(c *candidate) string { return c.URN.Name() },
		func(c *candidate) string { return p.token(c.parent) + "\x00" + c.ownName() },
		(*candidate).ownName,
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
	wholeName := func(c *candidate) string { return strings.Join(wordsOfName(c.URN.Name()), "-") }
	for _, c := range group {
		names[namesakeKey{name: wholeName(c), isNew: c.isNew()}] = true
	}
	return groupBy(group, func(c *candidate) string {
		words := wordsOfName(c.URN.Name())
		for n := len(words) - 1; n > 0; n-- {
			start, end := strings.Join(words[:n], "-"), strings.Join(words[len(words)-n:], "-")
			hasStart := names[namesakeKey{name: start, isNew: !c.isNew()}]
			hasEnd := names[namesakeKey{name: end, isNew: !c.isNew()}]
			switch {
			case hasStart && hasEnd && start != end:
				return wholeName(c)
			case hasStart:
				return start
			case hasEnd:
				return end
			}
		}
		return wholeName(c)
	})
}
