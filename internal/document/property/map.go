package property

import (
	"iter"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
)

// A Map is an object whose members were indexed while it was validated, so a look-up reads no JSON.
type Map struct {
	Value
	members []jsonscan.Member // sorted by key
}

// NewMap pairs an object with the members that a scanner found in it.
func NewMap(object Value, members []jsonscan.Member) Map { return Map{object, members} }

func (m Map) value(member jsonscan.Member) Value {
	return Value{m.Raw[int(member.Start)-m.Offset : int(member.End)-m.Offset], int(member.Start)}
}

// Get returns a member, or what lies below it.
func (m Map) Get(key string, below ...string) Value {
	i, found := slices.BinarySearchFunc(m.members, key, func(member jsonscan.Member, key string) int {
		return strings.Compare(member.Key, key)
	})
	if !found {
		return Value{}
	}
	return m.value(m.members[i]).Get(below...)
}

// At follows a path.
func (m Map) At(path Path) Value {
	switch {
	case len(path) == 0:
		return m.Value
	case path[0].IsIndex:
		return Value{}
	}
	return m.Get(path[0].Key).At(path[1:])
}

// Members yields the members, sorted by key.
func (m Map) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for _, member := range m.members {
			if !yield(member.Key, m.value(member)) {
				return
			}
		}
	}
}

// Compare is the package's Compare for two maps, which needs to read only the members that differ.
func (m Map) Compare(path Path, after Map) []Difference {
	var found []Difference
	for key, old := range m.Members() {
		if value := after.Get(key); value.Raw != old.Raw {
			found = appendDifferences(found, path.Key(key), old, value)
		}
	}
	for key, added := range after.Members() {
		if !m.Get(key).Exists() {
			found = append(found, Difference{Path: path.Key(key), New: added})
		}
	}
	return found
}
