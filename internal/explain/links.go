package explain

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

// stored returns the state's entry for a step if there is one, since it has what previews leave out.
func (t *tracer) stored(step *preview.Step) *snapshot.Resource {
	if r := t.entries[step]; r != nil {
		return r
	}
	if t.state != nil {
		if r := t.state.Live(step.Old.URN); r != nil && (r.ID == step.Old.ID || step.Withheld) {
			return r
		}
	}
	return step.Old
}

// isProtected reports whether a step would destroy a resource that is protected.
func (t *tracer) isProtected(step *preview.Step) bool {
	// Only JSON shows whether the program still asks for the protection.
	return step.Destructive() && (step.Protected || t.Form.IsText() && t.stored(step).Protect)
}

// linksOf returns the links that a step's resource will have, or else those that it has.
func (t *tracer) linksOf(step *preview.Step) []snapshot.Link {
	if step.New == nil || t.Form != preview.Digest {
		return t.stored(step).Links
	}
	return step.New.Links
}

// linked returns the steps of the other resources that a step's links of one kind name.
func (t *tracer) linked(step *preview.Step, kind snapshot.LinkKind) []*preview.Step {
	var steps []*preview.Step
	for _, link := range t.linksOf(step) {
		if other := t.Step(link.URN); link.Kind == kind && other != nil && other != step {
			steps = append(steps, other)
		}
	}
	return steps
}

// inputSources returns, for each input of a step, the steps of the other resources that it is computed from.
func (t *tracer) inputSources(step *preview.Step) map[string][]*preview.Step {
	steps := map[string][]*preview.Step{}
	for _, link := range t.linksOf(step) {
		if other := t.Step(link.URN); link.Kind == snapshot.PropertyLink && other != nil && other != step {
			steps[link.Key] = append(steps[link.Key], other)
		}
	}
	return steps
}

// replacementOf returns the step by which a resource loses its old object, or nil if it keeps it.
// That is the step itself for a replacement, and the delete for either step of a renamed resource.
func (t *tracer) replacementOf(step *preview.Step) *preview.Step {
	switch step.Action {
	case preview.Replace:
		return step
	case preview.Create:
		return t.renames[step]
	case preview.Delete: // the state's links name a renamed resource by its old URN
		if t.renames[step] != nil {
			return step
		}
	default:
	}
	return nil
}

// follow records that a step happens because of another.
func (t *tracer) follow(step, upstream *preview.Step) {
	t.followers[upstream] = append(t.followers[upstream], step)
}

// followReplaced makes a step follow each of the others that is replaced, and reports whether any is.
func (t *tracer) followReplaced(step *preview.Step, others []*preview.Step) bool {
	found := false
	for _, other := range others {
		if replacement := t.replacementOf(other); replacement != nil {
			t.follow(step, replacement)
			found = true
		}
	}
	return found
}

// anyHas reports whether one of the steps has the action.
func anyHas(steps []*preview.Step, action preview.Action) bool {
	return slices.ContainsFunc(steps, func(s *preview.Step) bool { return s.Action == action })
}
