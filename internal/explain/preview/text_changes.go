package preview

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// A side picks the old or the new value of a field.
type side func(*field) *node

func oldSide(f *field) *node { return f.old }
func newSide(f *field) *node { return f.new }

// widestGap is how many elements in a row a list may leave out and still keep its indexes.
const widestGap = 200

// json returns one side of a value, as far as the text shows it. A list has null for an element that is left out.
func (n *node) json(pick side) string {
	var out strings.Builder
	n.write(&out, pick)
	return out.String()
}

func (n *node) write(out *strings.Builder, pick side) {
	if n.opens == 0 {
		out.WriteString(n.raw)
		return
	}
	out.WriteByte(n.opens)
	count := 0
	for _, f := range n.fields {
		if pick(f) == nil {
			continue
		}
		if count > 0 {
			out.WriteByte(',')
		}
		if gap := f.key.Index - count; n.opens == '{' {
			out.WriteString(jsonscan.Quote(f.key.Key) + ":")
		} else if gap > 0 && gap <= widestGap {
			out.WriteString(strings.Repeat("null,", gap))
			count += gap
		}
		pick(f).write(out, pick)
		count++
	}
	out.WriteByte(map[byte]byte{'{': '}', '[': ']'}[n.opens])
}

func (n *node) value(pick side) property.Value {
	if n == nil {
		return property.Value{}
	}
	return property.Value{Raw: n.json(pick)}
}

// appendChanges adds a Difference for each leaf below a container that changes.
func (n *node) appendChanges(changes []property.Difference, path property.Path) []property.Difference {
	for _, f := range n.fields {
		changes = f.appendChanges(changes, append(path, f.key))
	}
	return changes
}

// appendChanges shares path with its caller, so it copies what it keeps.
func (f *field) appendChanges(changes []property.Difference, path property.Path) []property.Difference {
	switch {
	case f.old == f.new && f.old.hasLeaves():
		return f.old.appendChanges(changes, path)
	case f.old == f.new && !f.isMarked:
		return changes
	case f.old == nil && f.new.hasLeaves():
		return f.new.appendLeaves(changes, path, func(n *node) *field { return &field{new: n} }, newSide)
	case f.new == nil && f.old.hasLeaves():
		return f.old.appendLeaves(changes, path, func(n *node) *field { return &field{old: n} }, oldSide)
	}
	change := property.Difference{Path: slices.Clone(path), Old: f.old.value(oldSide), New: f.new.value(newSide)}
	return append(changes, change)
}

// appendLeaves is appendChanges for a container that comes or goes as a whole, whatever the marks within it say.
func (n *node) appendLeaves(
	changes []property.Difference, path property.Path, alone func(*node) *field, pick side,
) []property.Difference {
	for _, f := range n.fields {
		if child := pick(f); child != nil {
			changes = alone(child).appendChanges(changes, append(path, f.key))
		}
	}
	return changes
}

// hasLeaves reports whether paths lead into a value. None leads into a string, however Pulumi shows it.
func (n *node) hasLeaves() bool { return len(n.fields) > 0 && !n.isEncoded }

// showsUnchanged reports whether a field of the container stays the same.
func (n *node) showsUnchanged() bool {
	return slices.ContainsFunc(n.fields, func(f *field) bool { return !f.isMarked })
}
