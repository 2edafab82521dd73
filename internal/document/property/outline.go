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
	containers  []Value // the children that are objects or arrays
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
	if first != '{' && first != '[' {
		o.Value()
		return o.since(start, nil)
	}
	found := &outline{depth: shallowLevels}
	readChild := func(key string) {
		child := o.value()
		if child.outline != nil {
			found.containers = append(found.containers, child)
		}
		found.holdsSecret = found.holdsSecret || child.HoldsSecret() || strings.Contains(key, sig.Secret)
	}
	if first == '{' {
		o.Object(readChild)
	} else {
		o.Array(func(int) { readChild("") })
	}
	return o.since(start, found)
}

func (o outliner) since(start int, found *outline) Value {
	return Value{Raw: o.top.Raw[start:o.Offset()], Offset: o.top.Offset + start, outline: found}
}

// eachOutlinedItem is eachItem for an outlined container. It jumps over the containers in it.
func (v Value) eachOutlinedItem(visit func(item) bool) {
	o, containers := outliner{jsonscan.NewScanner(v.Raw, 0), v}, v.outline.containers
	lastEnd, goesOn := 0, true
	readItem := func(step Step) {
		it := item{step: step, start: v.Offset + o.Offset()}
		if len(containers) > 0 && containers[0].Offset == it.start {
			it.value, containers = containers[0], containers[1:]
			o.Skip(it.value.End() - v.Offset)
		} else {
			it.value = o.value()
		}
		if !step.IsIndex {
			it.start = v.Offset + lastEnd + strings.IndexByte(v.Raw[lastEnd:], '"')
		}
		lastEnd, goesOn = o.Offset(), goesOn && visit(it)
	}
	if v.IsObject() {
		o.Object(func(key string) { readItem(Step{Key: key}) })
	} else {
		o.Array(func(i int) { readItem(Step{Index: i, IsIndex: true}) })
	}
}
