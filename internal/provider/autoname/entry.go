package autoname

import (
	"iter"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// An entry answers the questions that each name of one resource asks about the rest of that resource.
// So their cost does not multiply where a damaged entry has thousands of names.
type entry struct {
	*snapshot.Resource
	state *finder

	listed, linkedNames, fedInputs, inputEnds lookup
}

// A lookup tells whether a sequence has a text. It searches for the first few texts, and then makes a set.
type lookup struct {
	asked int
	set   map[string]bool
}

func (l *lookup) has(text string, sequence iter.Seq[string]) bool {
	const few = 8
	if l.asked++; l.asked <= few {
		for other := range sequence {
			if other == text {
				return true
			}
		}
		return false
	}
	if l.set == nil {
		l.set = map[string]bool{}
		for other := range sequence {
			l.set[other] = true
		}
	}
	return l.set[text]
}

// lists reports whether __defaults has an input.
func (e *entry) lists(input string) bool {
	return e.listed.has(input, func(yield func(string) bool) {
		for _, listed := range e.Inputs.Get(snapshot.Defaults).Elements() {
			if !yield(listed.Text()) {
				return
			}
		}
	})
}

// linksToOwnerOf reports whether a resource that this one links to goes by the name.
func (e *entry) linksToOwnerOf(name string) bool {
	return e.linkedNames.has(name, func(yield func(string) bool) {
		for i := range e.Links {
			other := e.Links[i].Target
			if other == nil || other.URN == e.URN || other.IsProvider() {
				continue
			}
			if slices.ContainsFunc(e.state.namesOf(other), func(name string) bool { return !yield(name) }) {
				return
			}
		}
	})
}

// isComputed reports whether an input depends on another resource.
func (e *entry) isComputed(input string) bool {
	return e.fedInputs.has(input, func(yield func(string) bool) {
		for i := range e.Links {
			if link := &e.Links[i]; link.Kind == snapshot.PropertyLink && !yield(link.Key) {
				return
			}
		}
	})
}

// mayHaveInput is false if no input is the sameName as this one.
func (e *entry) mayHaveInput(name string) bool {
	end := func(text string) string { return strings.ToLower(text[strings.LastIndexByte(text, '/')+1:]) }
	return e.inputEnds.has(end(name), func(yield func(string) bool) {
		for _, value := range e.Inputs.Members() {
			if !yield(end(value.Text())) {
				return
			}
		}
	})
}
