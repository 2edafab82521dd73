package preview

import (
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// A node is a value in the tree of a block's properties.
type node struct {
	shownValue
	fields []*field
	byKey  map[property.Step]*field
}

// A field is a member or an element, before and after the step. A side is nil where the property does not exist.
// Both are one node if the value stays the same, or if it is a container whose own fields say what changes.
type field struct {
	key      property.Step
	old, new *node
	isMarked bool
}

// An openNode is a container whose lines are being read.
type openNode struct {
	*node
	owner  *field
	column int
}

// A treeBuilder nests entries by their brackets, since a paste may have lost its indentation. Where the brackets do not
// match, lines have been left out, and the indentation is the better guide.
type treeBuilder struct {
	path          []openNode
	last          *field // the one whose value ended on the last line
	byIndentation bool
}

// deepestValue bounds the length of a path. What lies deeper is left out.
const deepestValue = 64

// buildTree returns the top-level properties.
func buildTree(entries []*entry) *node {
	root := &node{shownValue: shownValue{opens: '{'}}
	b := &treeBuilder{path: []openNode{{node: root}}, byIndentation: trustsIndentation(entries)}
	for _, e := range entries {
		switch e.kind {
		case propertyEntry:
			b.readProperty(e)
		case closingEntry:
			b.close()
		case arrowEntry:
			b.readArrow(e)
		}
	}
	return root
}

func trustsIndentation(entries []*entry) bool {
	unclosed := 0
	for i, e := range entries {
		switch {
		case e.kind == closingEntry:
			unclosed--
		case e.values[len(e.values)-1].opens != 0:
			unclosed++
			if i+1 < len(entries) && entries[i+1].kind == propertyEntry && entries[i+1].column <= e.column {
				return false
			}
		}
	}
	return unclosed != 0
}

func (b *treeBuilder) close() {
	if top := len(b.path) - 1; top > 0 {
		b.last, b.path = b.path[top].owner, b.path[:top]
	}
}

func (b *treeBuilder) readProperty(e *entry) {
	for b.byIndentation && len(b.path) > 1 && b.path[len(b.path)-1].column >= e.column {
		b.close()
	}
	f := &field{key: e.key}
	if len(b.path) <= deepestValue {
		f = b.path[len(b.path)-1].field(e.key)
	}
	last := &node{shownValue: e.values[len(e.values)-1]}
	switch {
	case len(e.values) == 2:
		f.old, f.new = &node{shownValue: e.values[0]}, last
	case e.mark == "+": // a value that changes its type has a line with "-" and a line with "+"
		f.new = last
	case e.mark == "-":
		f.old = last
	default:
		f.old, f.new = last, last
	}
	f.isMarked = f.isMarked || e.mark != "" || len(e.values) == 2
	b.open(f, last, e.column)
}

// readArrow gives the new value of a field whose old value took several lines.
func (b *treeBuilder) readArrow(e *entry) {
	if f := b.last; f != nil {
		f.new, f.isMarked = &node{shownValue: e.values[0]}, true
		b.open(f, f.new, e.column)
	}
}

func (b *treeBuilder) open(f *field, value *node, column int) {
	b.last = f
	if value.opens != 0 {
		b.path = append(b.path, openNode{value, f, column})
	}
}

// field returns the field with a key, which it adds if need be.
func (n *node) field(key property.Step) *field {
	if key.IsIndex && n.opens != '[' { // the line that opens the list is missing
		key = property.Step{Key: property.Path{key}.String()}
	}
	f := n.byKey[key]
	if f == nil {
		if n.byKey == nil {
			n.byKey = map[property.Step]*field{}
		}
		f = &field{key: key}
		n.fields, n.byKey[key] = append(n.fields, f), f
	}
	return f
}
