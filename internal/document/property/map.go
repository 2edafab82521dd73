package property

import (
	"iter"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
)

// A Map is an object whose members were indexed while it was validated, so a look-up reads no JSON.
type Map struct {
	Value
	keys  []string // sorted; maps with the same keys may share the list
	spans []span   // by key
}

// A span is where a member's value is in its object.
type span struct{ start, end int32 }

// NewMap pairs an object with the members that a scanner found in it.
func NewMap(object Value, members []jsonscan.Member) Map { return Map{}.Like(object, members) }

// MapOf indexes an object. Of any other value it makes a map without members.
func MapOf(v Value) Map {
	if !v.IsObject() {
		return Map{}
	}
	m := NewMap(Value{Raw: v.Raw}, jsonscan.NewScanner(v.Raw, 0).Members(nil))
	m.Offset = v.Offset
	return m
}

// Like is NewMap for an object that may have the keys of m, and then shares them. Most resources have the keys of the
// last one of their type, so that a look-up mostly reads memory that is in the processor's cache.
func (m Map) Like(object Value, members []jsonscan.Member) Map {
	keys, spans := m.keys, make([]span, len(members))
	if !slices.EqualFunc(keys, members, func(key string, member jsonscan.Member) bool { return key == member.Key }) {
		keys = make([]string, len(members))
		for i, member := range members {
			keys[i] = member.Key
		}
	}
	for i, member := range members {
		spans[i] = span{member.Start - int32(object.Offset), member.End - int32(object.Offset)}
	}
	return Map{object, keys, spans}
}

func (m Map) value(i int) Value {
	at := m.spans[i]
	return Value{Raw: m.Raw[at.start:at.end], Offset: m.Offset + int(at.start)}
}

// Get returns a member, or what lies below it.
func (m Map) Get(key string, below ...string) Value {
	i, found := slices.BinarySearch(m.keys, key)
	if !found {
		return Value{}
	}
	return m.value(i).Get(below...)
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
		for i, key := range m.keys {
			if !yield(key, m.value(i)) {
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
