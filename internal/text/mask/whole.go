package mask

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// Whole returns the value at a path in a resource as JSON, however long it is, with a string in place of each part
// that may not be shown. A path that leads into such a part gives that string.
func (m *Masker) Whole(r *snapshot.Resource, path property.Path) []byte {
	c := classifier{Masker: m, holders: []*snapshot.Resource{r}}
	isLabelled := false
	for end := 1; end < len(path); end++ {
		above := r.At(path[:end])
		if found := c.classify(path[:end], above, isLabelled); found != plain {
			return []byte(jsonscan.Quote(standIns[found]))
		}
		isLabelled = slices.Contains(labelledChildren(above), path[end])
	}
	return c.appendWhole(nil, path, r.At(path), isLabelled)
}

func (c classifier) appendWhole(out []byte, path property.Path, v property.Value, isLabelled bool) []byte {
	if found := c.classify(path, v, isLabelled); found != plain {
		return append(out, jsonscan.Quote(standIns[found])...)
	}
	if !v.IsObject() && !v.IsArray() {
		return append(out, v.Raw...)
	}
	out = append(out, v.Raw[0])
	start, labelledSteps := len(out), labelledChildren(v)
	for step, child := range v.Children() {
		if len(out) > start {
			out = append(out, ',')
		}
		if !step.IsIndex {
			out = append(append(out, jsonscan.Quote(c.key(step.Key, len(path) <= 1))...), ':')
		}
		out = c.appendWhole(out, path.Join(property.Path{step}), child, slices.Contains(labelledSteps, step))
	}
	return append(out, v.Raw[len(v.Raw)-1])
}

// HiddenTexts returns the strings at or below a path in a resource that Whole does not show.
func (m *Masker) HiddenTexts(r *snapshot.Resource, path property.Path) (texts []string) {
	c := classifier{Masker: m, holders: []*snapshot.Resource{r}}
	var walk func(path property.Path, v property.Value, isHidden bool)
	walk = func(path property.Path, v property.Value, isHidden bool) {
		if v.Signature() != "" { // its own form says what it is
			return
		}
		if isHidden = isHidden || c.classify(path, v, false) != plain; isHidden && v.IsString() {
			texts = append(texts, v.Text())
		}
		for step, child := range v.Children() {
			if step.Key != snapshot.Defaults {
				walk(path.Join(property.Path{step}), child, isHidden)
			}
		}
	}
	walk(path, r.At(path), false)
	return texts
}
