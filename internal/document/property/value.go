// Package property reads and edits Pulumi property values in place, as spans of validated JSON text.
//
// A Value is such a span, a Map is an object with an index of its members, and a Path leads to a value.
// Compare finds the differences between two values. An Editor changes values and keeps all other bytes.
package property

import (
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
)

// A Value is a span of valid JSON. The zero Value is absent, and reading below it gives absent values.
// Unlike gjson's results, a Value never coerces: a string is not a boolean, and a scalar is not a list.
type Value struct {
	_      [0]func() // == would tell a value from itself, by the way that led to it
	Raw    string
	Offset int // of Raw in its document

	outline *outline // nil until a walk has led here
}

// Span returns text[start:end] as a value.
func Span(text string, start, end int) Value { return Value{Raw: text[start:end], Offset: start} }

// Parse returns text as a value, absent unless it is valid JSON.
func Parse(text string) Value {
	text = strings.Trim(text, jsonscan.Whitespace)
	if text == "" || jsonscan.Check(text) != nil {
		return Value{}
	}
	return Value{Raw: text}
}

func (v Value) first() byte {
	if v.Raw == "" {
		return 0
	}
	return v.Raw[0]
}

// End returns the offset just past the value.
func (v Value) End() int { return v.Offset + len(v.Raw) }

// Exists reports whether the value is there, even as null.
func (v Value) Exists() bool { return v.Raw != "" }

// IsSet reports whether the value is there and is not null.
func (v Value) IsSet() bool { return v.Raw != "" && v.Raw != "null" }

// IsObject reports whether the value is a JSON object, which special values are too.
func (v Value) IsObject() bool { return v.first() == '{' }

// IsArray reports whether the value is a JSON array.
func (v Value) IsArray() bool { return v.first() == '[' }

// IsString reports whether the value is a JSON string.
func (v Value) IsString() bool { return v.first() == '"' }

// IsTrue reports whether the value is the JSON literal true.
func (v Value) IsTrue() bool { return v.Raw == "true" }

// IsNumber reports whether the value is a JSON number.
func (v Value) IsNumber() bool { return v.first() == '-' || v.first()-'0' <= 9 }

// IsEmpty reports whether the value is one that Pulumi leaves out: absent, null, false, "", [] or {}.
func (v Value) IsEmpty() bool {
	if v.IsObject() || v.IsArray() {
		return len(strings.TrimLeft(v.Raw[1:], jsonscan.Whitespace)) == 1
	}
	return !v.IsSet() || v.Raw == "false" || v.Raw == `""`
}

// Kind names the value's JSON type, for messages.
func (v Value) Kind() string {
	switch v.first() {
	case 0:
		return "absent"
	case '{':
		return "an object"
	case '[':
		return "an array"
	case '"':
		return "a string"
	case 't', 'f':
		return "a boolean"
	case 'n':
		return "null"
	}
	return "a number"
}

// Text returns a string's text, and "" for any other value.
func (v Value) Text() string {
	if !v.IsString() {
		return ""
	}
	return jsonscan.Unquote(v.Raw)
}

// Time returns the time that a string gives in RFC 3339, and the zero time for any other value.
func (v Value) Time() time.Time {
	when, _ := time.Parse(time.RFC3339, v.Text())
	return when
}

// Texts returns the text of each element of an array.
func (v Value) Texts() []string {
	var texts []string
	for _, element := range v.Elements() {
		texts = append(texts, element.Text())
	}
	return texts
}

// Get follows object keys.
func (v Value) Get(keys ...string) Value {
	for _, key := range keys {
		if !v.IsObject() {
			return Value{}
		}
		if key == "" || v.isOutlined() { // gjson has no path for the empty key
			v = v.child(Step{Key: key})
		} else {
			v = v.within(gjson.Get(v.Raw, gjson.Escape(key)))
		}
	}
	return v
}

// At follows a path.
func (v Value) At(path Path) Value {
	for _, step := range path {
		if step.IsIndex {
			v = v.child(step)
		} else {
			v = v.Get(step.Key)
		}
	}
	return v
}

func (v Value) child(want Step) Value {
	for step, child := range v.Children() {
		if step == want {
			return child
		}
	}
	return Value{}
}

// within turns what gjson found in v into a value with its offset in the document.
func (v Value) within(result gjson.Result) Value {
	if !result.Exists() {
		return Value{}
	}
	return v.descendTo(Value{Raw: result.Raw, Offset: v.Offset + result.Index})
}

// Children yields an object's members or an array's elements, in the order of the text.
func (v Value) Children() iter.Seq2[Step, Value] {
	return func(yield func(Step, Value) bool) {
		v.eachItem(func(it item) bool { return yield(it.step, it.value) })
	}
}

// An item is a child together with where it starts: at its key, if it has one.
type item struct {
	step  Step
	start int
	value Value
}

func (v Value) eachItem(visit func(item) bool) {
	if !v.IsObject() && !v.IsArray() {
		return
	}
	if v.isOutlined() {
		v.eachOutlinedItem(visit)
		return
	}
	index := 0
	gjson.Result{Type: gjson.JSON, Raw: v.Raw}.ForEach(func(key, child gjson.Result) bool {
		value := v.within(child)
		if v.IsObject() {
			return visit(item{Step{Key: key.Str}, v.Offset + key.Index, value})
		}
		index++
		return visit(item{Step{Index: index - 1, IsIndex: true}, value.Offset, value})
	})
}

// Members yields an object's members.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.IsObject() {
			v.eachItem(func(it item) bool { return yield(it.step.Key, it.value) })
		}
	}
}

// Elements yields an array's elements.
func (v Value) Elements() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if v.IsArray() {
			v.eachItem(func(it item) bool { return yield(it.step.Index, it.value) })
		}
	}
}

// ByStep returns the children for repeated look-ups, each of which would otherwise be a scan.
func (v Value) ByStep() map[Step]Value {
	children := map[Step]Value{}
	for step, child := range v.Children() {
		children[step] = child
	}
	return children
}

// Locate returns the path from v to each mark. The marks must be sorted and lie within v.
// It takes one pass however many there are.
func (v Value) Locate(marks []jsonscan.Mark) []Path {
	paths := make([]Path, 0, len(marks))
	holdsNextMark := func(v Value) bool { return len(paths) < len(marks) && int(marks[len(paths)].Start) < v.End() }
	var descend func(Value, Path)
	descend = func(at Value, path Path) {
		for len(paths) < len(marks) && int(marks[len(paths)].Start) == at.Offset {
			paths = append(paths, slices.Clone(path))
		}
		if !holdsNextMark(at) {
			return
		}
		for step, child := range at.Children() {
			if holdsNextMark(child) {
				descend(child, append(path, step))
			}
			if !holdsNextMark(at) {
				return
			}
		}
	}
	descend(v, nil)
	return paths
}
