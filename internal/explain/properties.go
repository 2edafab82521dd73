package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// reasons are the inputs that force a step's replacement, sorted by why they change.
type reasons struct {
	names    []property.Path // the state has lost the generated name, or has a wrong one
	changed  []property.Path // the program gives another value
	unknown  []property.Path // the value comes from resources that are updated
	updates  []*preview.Step // of those resources
	selector bool            // the program now states a selector that the server had filled in
	upstream bool            // a value comes from a resource that is replaced
}

// traceProperties reports whether the inputs explain a replacement. It adds one cause for each sort of reason.
func (t *tracer) traceProperties(step *preview.Step) bool {
	r := t.sortReasons(step)
	if r.names == nil && !r.selector && !r.upstream && t.traceEqualInputs(step) {
		return true
	}
	if r.names != nil {
		t.addNameCause(step, r.names)
	}
	if r.selector {
		t.addSelectorCause(step)
	}
	if r.changed != nil {
		cause := t.addChangedCause(step, r.changed)
		t.explainOrigins(cause, step, r.changed)
		t.allowForVersion(cause, step, r.changed)
	}
	switch {
	case r.updates != nil:
		t.traceUnknownInputs(step, r.unknown, r.updates)
	case r.unknown != nil && !r.upstream:
		t.traceTextUnknowns(step, r.unknown)
	}
	return r.selector || r.upstream || len(r.names)+len(r.changed)+len(r.unknown) > 0
}

// sortReasons also makes the step follow the replacements that its reasons come from.
func (t *tracer) sortReasons(step *preview.Step) reasons {
	var r reasons
	sources := t.inputSources(step)
	before, after := inputLookup(step.Old), inputLookup(step.New)
	for _, path := range step.Reasons {
		was, is := before(path), after(path)
		change := property.Difference{Path: path, Old: was, New: is}
		upstream := sources[path[0].Key]
		switch {
		case isEngineReason(path, was, is):
		case t.judgeName(step, path).IsFaulty():
			r.names = append(r.names, path)
		case hasDefaultedSelector(step, path):
			r.selector = true
		case t.followSources(step, change, upstream), t.followByValue(step, change):
			r.upstream = true
		case is.HoldsUnknown() && (anyHas(upstream, preview.Update) || t.lacksLinks(step)):
			r.unknown = append(r.unknown, path)
			r.updates = append(r.updates, updatesAmong(upstream)...)
		case !property.Equal(was, is) || isMasked(is) || differsFromOutput(step, path, is):
			r.changed = append(r.changed, path)
		}
	}
	return r
}

// engineReasons are those by which the engine says that it has not asked the provider. They are no inputs.
var engineReasons = []string{"provider", "id", "replaceWith", "deletedWith"}

func isEngineReason(path property.Path, was, is property.Value) bool {
	return slices.Contains(engineReasons, path.String()) && !was.Exists() && !is.Exists()
}

// hasEngineReason reports whether the engine gives one of engineReasons for a step.
func hasEngineReason(step *preview.Step, key string) bool {
	return isReason(step, key) && isEngineReason(property.Keys(key), step.Old.Inputs.Get(key), step.New.Inputs.Get(key))
}

// lacksLinks reports whether nothing shows where a step's inputs come from, as for events without the state.
func (t *tracer) lacksLinks(step *preview.Step) bool {
	return t.Form == preview.Events && t.stored(step) == step.Old
}

// followByValue makes up for missing links: an input follows the replacements whose names it held.
func (t *tracer) followByValue(step *preview.Step, change property.Difference) bool {
	return t.lacksLinks(step) && t.followReplaced(step, t.sourcesOf().sourcesOf(step, change))
}

// differsFromOutput reports whether a new input differs from what the object has, as it does after a drift.
func differsFromOutput(step *preview.Step, path property.Path, is property.Value) bool {
	return is.Exists() && !property.Equal(is, step.Old.Outputs.At(path))
}

func updatesAmong(steps []*preview.Step) []*preview.Step {
	return slices.DeleteFunc(slices.Clone(steps), func(s *preview.Step) bool { return s.Action != preview.Update })
}

// followSources makes a step follow each replaced source that explains the change of an input,
// and reports whether there is one.
func (t *tracer) followSources(step *preview.Step, change property.Difference, sources []*preview.Step) bool {
	found := false
	for _, source := range sources {
		if replacement := t.replacementOf(source); replacement != nil && t.explainsChange(replacement, step, change) {
			t.follow(step, replacement)
			found = true
		}
	}
	return found
}

// explainsChange reports whether the replacement of a source, and not an edit of the program, changes a step's input.
// Dependencies are only recorded for whole inputs. For a part of one, the values have to show the link.
func (t *tracer) explainsChange(replacement, step *preview.Step, change property.Difference) bool {
	was, is := change.Old, change.New
	isWholeInput := len(change.Path) == 1 && !is.IsObject() && !is.IsArray()
	if isWholeInput && t.dependedOn(step, change.Path[0].Key, replacement) {
		return true
	}
	showsNoEdit := is.HoldsUnknown() || isMasked(is) || property.Equal(was, is)
	return showsNoEdit || mentions(was, t.stored(replacement))
}

// dependedOn reports whether an input came from the same resource before; if not, the program has changed it.
func (t *tracer) dependedOn(step *preview.Step, key string, source *preview.Step) bool {
	return slices.ContainsFunc(t.stored(step).Links, func(link snapshot.Link) bool {
		isOfInput := link.Kind == snapshot.PropertyLink && link.Key == key
		return link.URN == source.Old.URN && (isOfInput || link.Kind == snapshot.DependencyLink)
	})
}

// mentions reports whether a value holds the ID, name or ARN of a resource.
func mentions(value property.Value, r *snapshot.Resource) bool {
	outputs := r.Outputs
	kubernetesName := outputs.Get("metadata", "name").Text()
	names := []string{r.ID, outputs.Get("name").Text(), outputs.Get("arn").Text(), kubernetesName}
	return slices.ContainsFunc(names, func(name string) bool { return name != "" && strings.Contains(value.Raw, name) })
}

func (t *tracer) addChangedCause(step *preview.Step, paths []property.Path) *Cause {
	changes, names := t.describe(step, paths)
	return t.addCause(step, Cause{
		Kind:       "property-changed",
		Verdict:    Real,
		Message:    "the value of " + names + " changed, and that forces a replacement",
		Properties: changes,
		Advice:     editedValue.advice,
	})
}

// traceUnknownInputs makes a step follow the updates that leave its inputs unknown.
// That is a cause of its own, unless one of those updates is due to a replacement: then that is the root.
func (t *tracer) traceUnknownInputs(step *preview.Step, paths []property.Path, updates []*preview.Step) {
	for _, update := range updates {
		t.follow(step, update)
	}
	if slices.ContainsFunc(updates, t.followsReplacement) {
		return
	}
	changes, names := t.describe(step, paths)
	source := updates[0].URN.Name()
	t.addCause(step, Cause{
		Kind:    "property-changed",
		Verdict: Uncertain,
		Message: fmt.Sprintf("the preview does not know the resource's %s until %s has been updated. "+
			"If the value changes, the resource is replaced", names, source),
		Properties: changes,
		Advice:     "First update only the source of the value. The next preview then knows the value.",
		Commands:   []suggest.Command{updateOnly(updates)},
	})
}

// followsReplacement reports whether an update changes an input that comes from a resource that is replaced.
func (t *tracer) followsReplacement(update *preview.Step) bool {
	sources := t.inputSources(update)
	isReplaced := func(s *preview.Step) bool { return t.replacementOf(s) != nil }
	return slices.ContainsFunc(update.Diffs, func(path property.Path) bool {
		return slices.ContainsFunc(sources[path[0].Key], isReplaced)
	})
}

// updateOnly returns the `pulumi up` that targets the resources of some steps.
func updateOnly(steps []*preview.Step) suggest.Command {
	command := suggest.Pulumi("up")
	seen := map[snapshot.URN]bool{}
	for _, step := range steps {
		if !seen[step.URN] {
			seen[step.URN] = true
			command.Args = append(command.Args, "--target", string(step.URN))
		}
	}
	return command
}
