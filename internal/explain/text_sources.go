package explain

import (
	"iter"
	"strings"
	"unicode"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
)

// A sourceIndex finds the replaced resource that a value refers to, for a diff, which shows no dependencies.
// A value refers to a resource if it holds that resource's ID or name as a word. Where several resources have one name,
// the first is its owner, as Pulumi shows a resource before those that depend on it.
type sourceIndex struct {
	byName    map[string]*preview.Step
	byLogical map[string]*preview.Step // for a generated name that the owner's own diff does not show
	position  map[*preview.Step]int
}

func (t *tracer) indexSources() sourceIndex {
	x := sourceIndex{map[string]*preview.Step{}, map[string]*preview.Step{}, map[*preview.Step]int{}}
	claim := func(index map[string]*preview.Step, name string, step *preview.Step) {
		if name != "" && name != property.Masked && index[name] == nil {
			index[name] = step
		}
	}
	for i, step := range t.Steps {
		x.position[step] = i
		replacement := t.replacementOf(step)
		if replacement == nil || replacement.Old.IsProvider() {
			continue
		}
		claim(x.byLogical, strings.ToLower(replacement.URN.Name()), step)
		for _, name := range autoname.NamesOf(t.stored(replacement)) {
			claim(x.byName, name, step)
			claim(x.byName, autoname.LastSegment(name), step)
		}
		for _, change := range step.Changes {
			if autoname.IsOwnName(step.New, change.Path) {
				claim(x.byName, change.Old.Text(), step)
			}
		}
	}
	return x
}

// wordsOf yields a text, and each part of it that may be a name: those between punctuation, with and without dots.
func wordsOf(text string) iter.Seq[string] {
	endsName := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	}
	return func(yield func(string) bool) {
		if !yield(text) {
			return
		}
		for word := range strings.FieldsFuncSeq(text, endsName) {
			if !yield(word) {
				return
			}
			for part := range strings.SplitSeq(word, ".") {
				if part != word && !yield(part) {
					return
				}
			}
		}
	}
}

// textOf returns the text of a string, and the JSON of any other value.
func textOf(v property.Value) string {
	if v.IsString() {
		return v.Text()
	}
	return v.Raw
}

// ownerOf returns the replaced step that has or had a name, or nil.
func (x sourceIndex) ownerOf(name string) *preview.Step {
	if owner := x.byName[name]; owner != nil {
		return owner
	}
	return x.byLogical[strings.ToLower(autoname.Stem(name))]
}

// isNamedIn reports whether a value holds a name of a step's own resource.
func (x sourceIndex) isNamedIn(v property.Value, step *preview.Step) bool {
	for word := range wordsOf(textOf(v)) {
		if x.ownerOf(word) == step {
			return true
		}
	}
	return false
}

// sourcesOf returns the earlier steps whose names a change takes out of a step's input.
func (x sourceIndex) sourcesOf(step *preview.Step, change property.Difference) []*preview.Step {
	if !change.Old.IsSet() || !change.New.IsSet() {
		return nil
	}
	// Unrelated resources often share a name that someone chose, as a Service and its Deployment do.
	if autoname.IsOwnName(step.New, change.Path) && autoname.Stem(change.Old.Text()) == "" && !change.New.IsUnknown() {
		return nil
	}
	kept := map[string]bool{}
	for word := range wordsOf(textOf(change.New)) {
		kept[word] = true
	}
	var sources []*preview.Step
	for word := range wordsOf(textOf(change.Old)) {
		if owner := x.ownerOf(word); owner != nil && !kept[word] && x.position[owner] < x.position[step] {
			kept[word] = true
			sources = append(sources, owner)
		}
	}
	return sources
}

// followShownSources makes a step follow the replacements that a change comes from, and reports whether there is one.
// links are the sources of the input according to the state.
func (t *tracer) followShownSources(step *preview.Step, change property.Difference, links []*preview.Step) bool {
	byValue := t.followReplaced(step, t.sourcesOf().sourcesOf(step, change))
	return byValue || t.followSources(step, change, links)
}

// traceTextUpdate is traceUpdate for text.
func (t *tracer) traceTextUpdate(step *preview.Step) {
	t.traceUpdate(step)
	for _, change := range step.Changes {
		t.followReplaced(step, t.sourcesOf().sourcesOf(step, change))
	}
}
