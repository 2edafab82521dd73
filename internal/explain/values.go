package explain

import (
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// isMasked reports whether a value is a secret, or what a preview shows in place of one.
func isMasked(v property.Value) bool { return v.Text() == property.Masked || v.IsSecret() }

// inputLookup returns a function that follows a path in the inputs, stopping at a secret or an unknown.
// It indexes what it passes through, since a large value can have thousands of changed paths.
func inputLookup(r *snapshot.Resource) func(property.Path) property.Value {
	indexed := map[int]map[property.Step]property.Value{}
	return func(path property.Path) property.Value {
		value := r.Inputs.At(path[:1])
		for _, step := range path[1:] {
			if indexed[value.Offset] == nil {
				if value.IsUnknown() || isMasked(value) {
					break
				}
				indexed[value.Offset] = value.ByStep()
			}
			value = indexed[value.Offset][step]
		}
		return value
	}
}

// mostProperties bounds the properties that one cause shows, and the differences within each.
const mostProperties = 10

// describe returns the old and new values of a step's inputs at some paths, and the paths as words for a message.
func (t *tracer) describe(step *preview.Step, paths []property.Path) (changes []PropertyChange, names string) {
	if !t.Form.HasValues() {
		return t.unseenValues(paths), t.pathWords(paths)
	}
	before, after := inputLookup(step.Old), inputLookup(step.New)
	for _, path := range paths[:min(len(paths), mostProperties)] {
		was, is := before(path), after(path)
		// Where the old input does not show what changes, the object's own value does.
		inputTellsNothing := !was.IsSet() || property.Equal(was, is) || t.judgeName(step, path).Stale
		if live := t.stored(step).Outputs.At(path); live.IsSet() && inputTellsNothing {
			was = live
		}
		// The top of a large value may be the same on both sides, so show the places that differ.
		differences := property.Compare(path, was, is)
		if len(differences) == 0 {
			differences = []property.Difference{{Path: path, Old: was, New: is}}
		}
		for _, difference := range differences[:min(len(differences), mostProperties)] {
			changes = append(changes, t.render(step, difference))
		}
	}
	return changes, t.pathWords(paths)
}

// pathWords names some properties in a message.
func (t *tracer) pathWords(paths []property.Path) string {
	texts := make([]string, len(paths))
	for i, path := range paths {
		texts[i] = t.mask.PropertyPath(path)
	}
	return words.Some(texts, 3)
}

// render puts a difference in a step's inputs into words, with its secrets masked.
func (t *tracer) render(step *preview.Step, d property.Difference) PropertyChange {
	path := inputsPath(d.Path)
	show := func(v property.Value) string { return t.mask.Value(path, v, step.Old, step.New, t.stored(step)) }
	if t.Form.IsText() && lacksLabel(step.New, d.Path) {
		show = func(v property.Value) string {
			if v.IsString() && !v.IsUnknown() && !isMasked(v) {
				return mask.Hidden
			}
			return t.mask.Value(path, v, step.Old, step.New)
		}
	}
	return PropertyChange{t.mask.PropertyPath(d.Path), show(d.Old), show(d.New)}
}

// lacksLabel reports whether a diff shows the value of a pair such as {name: DB_PASSWORD, value: ...} without its name.
func lacksLabel(r *snapshot.Resource, path property.Path) bool {
	pair := r.Inputs.At(path[:len(path)-1])
	return path[len(path)-1].Key == "value" && !pair.Get("name").IsSet() && !pair.Get("key").IsSet()
}
