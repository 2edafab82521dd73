package property

// To list a container's children is to read all of its text, so a walk down to depth n reads the bottom n times.
// That is cheap for real values, which are shallow. Below shallowLevels, a container is read once instead, into an
// outline that it and all its descendants carry. So every walk takes linear time, and need not know of this.

import (
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
)

const shallowLevels = 12

// An outline is what a walk has learnt of a container.
type outline struct {
	// depth counts the levels that the walk has come down. The other fields are set if it is shallowLevels.
	depth       int
	items       []item
	holdsSecret bool
}

// shallow has the outline for each depth before shallowLevels.
var shallow = func() (outlines [shallowLevels]outline) {
	for depth := range outlines {
		outlines[depth].depth = depth
	}
	return outlines
}()

func (v Value) isOutlined() bool { return v.outline != nil && v.outline.depth == shallowLevels }

// descendTo returns a child of v with its outline.
func (v Value) descendTo(child Value) Value {
	switch {
	case !child.IsObject() && !child.IsArray():
	case v.outline == nil:
		child.outline = &shallow[0]
	case v.outline.depth+1 < shallowLevels:
		child.outline = &shallow[v.outline.depth+1]
	default:
		return outliner{jsonscan.NewScanner(child.Raw, 0), child}.value()
	}
	return child
}

// An outliner reads one container.
type outliner struct {
	*jsonscan.Scanner
	top Value
}

// value reads the next value, and outlines it if it is a container.
func (o outliner) value() Value {
	first, start := o.Peek(), o.Offset()
	var found *outline
	switch first {
	case '{':
		found = &outline{depth: shallowLevels}
		end := start
		o.Object(func(key string) {
			keyStart := end + strings.IndexByte(o.top.Raw[end:], '"')
			found.add(item{Step{Key: key}, o.top.Offset + keyStart, o.value()})
			end = o.Offset()
		})
	case '[':
		found = &outline{depth: shallowLevels}
		o.Array(func(i int) {
			element := o.value()
			found.add(item{Step{Index: i, IsIndex: true}, element.Offset, element})
		})
	default:
		o.Value()
	}
	return Value{Raw: o.top.Raw[start:o.Offset()], Offset: o.top.Offset + start, outline: found}
}

func (o *outline) add(it item) {
	o.items = append(o.items, it)
	o.holdsSecret = o.holdsSecret || it.value.HoldsSecret() || strings.Contains(it.step.Key, sig.Secret)
}
