package property

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
)

// Canonical returns a text that is equal for two values exactly when they mean the same:
// layout, key order, escapes and the spelling of numbers do not count.
func (v Value) Canonical() string {
	var out strings.Builder
	v.writeCanonical(&out)
	return out.String()
}

func (v Value) writeCanonical(out *strings.Builder) {
	switch {
	case v.IsArray():
		out.WriteByte('[')
		for _, element := range v.Elements() {
			out.WriteString(`""`) // where a member has its key; printed digests of entries depend on it
			element.writeCanonical(out)
			out.WriteByte(',')
		}
		out.WriteByte(']')
	case v.IsObject():
		var items []item
		v.eachItem(func(it item) bool {
			items = append(items, it)
			return true
		})
		slices.SortFunc(items, func(a, b item) int {
			return cmp.Or(strings.Compare(a.step.Key, b.step.Key), a.start-b.start)
		})
		out.WriteByte('{')
		for _, it := range items {
			out.WriteString(strconv.Quote(it.step.Key))
			it.value.writeCanonical(out)
			out.WriteByte(',')
		}
		out.WriteByte('}')
	case v.IsString():
		out.WriteString(strconv.Quote(v.Text()))
	case v.IsNumber():
		// Pulumi holds every number as a float64.
		number, _ := strconv.ParseFloat(v.Raw, 64)
		out.WriteString(strconv.FormatFloat(number, 'g', -1, 64))
	default:
		out.WriteString(v.Raw)
	}
}

// Equal reports whether two values mean the same.
func Equal(a, b Value) bool { return a.Raw == b.Raw || a.Canonical() == b.Canonical() }

// A Difference is one place where two values differ. Either side may be absent.
type Difference struct {
	Path     Path
	Old, New Value
	// Element is set if Path leads to a list that was compared as a set. It leads to the one that came or went.
	Element Path
	// Opaque marks two secrets of which one or both are encrypted. Nonces are random, so they may be equal.
	Opaque bool
}

// Compare returns the differences between two values, with paths that start at path.
// A secret is one value: no path leads into it.
func Compare(path Path, before, after Value) []Difference {
	return appendDifferences(nil, path, before, after)
}

func appendDifferences(found []Difference, path Path, before, after Value) []Difference {
	if before.Raw == after.Raw {
		return found
	}
	if extras := extraElements(path, before, after); extras != nil {
		return append(found, extras...)
	}
	switch {
	case before.IsSecret() && after.IsSecret():
		return appendSecretDifference(found, path, before, after)
	case comparedByChild(before, after):
		return appendChildDifferences(found, path, before, after)
	case mayBeEqual(before, after) && Equal(before, after):
		return found
	}
	return append(found, Difference{Path: path, Old: before, New: after})
}

func appendSecretDifference(found []Difference, path Path, before, after Value) []Difference {
	was, is := before.Plaintext(), after.Plaintext()
	if Equal(before, after) || was.Exists() && Equal(was, is) {
		return found
	}
	return append(found, Difference{Path: path, Old: before, New: after, Opaque: !was.Exists() || !is.Exists()})
}

func appendChildDifferences(found []Difference, path Path, before, after Value) []Difference {
	remaining := after.ByStep()
	for step, child := range before.Children() {
		if other := remaining[step]; other.Raw != child.Raw {
			found = appendDifferences(found, append(slices.Clip(path), step), child, other)
		}
		delete(remaining, step)
	}
	for step, child := range after.Children() {
		if _, added := remaining[step]; added {
			found = append(found, Difference{Path: append(slices.Clip(path), step), New: child})
		}
	}
	return found
}

// mayBeEqual is a quick test that spares Equal the values of different JSON types.
func mayBeEqual(a, b Value) bool { return a.first() == b.first() || a.IsNumber() && b.IsNumber() }

// comparedByChild reports whether two values are containers of one kind. Assets and the like are compared whole.
func comparedByChild(a, b Value) bool {
	if !a.IsObject() || !b.IsObject() {
		return a.IsArray() && b.IsArray()
	}
	kind := a.Signature()
	return kind == b.Signature() && (kind == "" || kind == sig.ResourceReference)
}

// extraElements returns the differences of two arrays of which one only has more elements than the other,
// or nil. By position, one new element would look like a change to all that follow it.
func extraElements(path Path, before, after Value) []Difference {
	if !before.IsArray() || !after.IsArray() {
		return nil
	}
	elements := func(array Value) (list []Value) {
		for _, element := range array.Elements() {
			list = append(list, element)
		}
		return list
	}
	short, long := elements(before), elements(after)
	if len(short) == len(long) {
		return nil
	}
	grew := len(short) < len(long)
	if !grew {
		short, long = long, short
	}
	var extras []Difference
	for i, element := range long {
		switch {
		case len(short) > 0 && Equal(short[0], element):
			short = short[1:]
		case grew:
			extras = append(extras, Difference{Path: path.Index(i), New: element})
		default:
			extras = append(extras, Difference{Path: path.Index(i), Old: element})
		}
	}
	if len(short) > 0 {
		return nil
	}
	return extras
}
