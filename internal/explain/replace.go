package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// stored returns the state's entry for a step if there is one, since it has what previews leave out.
func (t *tracer) stored(step *preview.Step) *snapshot.Resource {
	if t.state != nil {
		if r := t.state.Live(step.Old.URN); r != nil && r.ID == step.Old.ID {
			return r
		}
	}
	return step.Old
}

// linked returns the steps of the resources that a step's links of one kind name, by input for property links.
func (t *tracer) linked(step *preview.Step, kind snapshot.LinkKind) map[string][]*preview.Step {
	r := step.New
	if r == nil || t.Events {
		r = t.stored(step)
	}
	steps := map[string][]*preview.Step{}
	for _, link := range r.Links {
		if other := t.Step(link.URN); link.Kind == kind && other != nil && other != step {
			steps[link.Key] = append(steps[link.Key], other)
		}
	}
	return steps
}

// gone returns the step by which a resource's old object goes away, or nil if it stays.
func (t *tracer) gone(step *preview.Step) *preview.Step {
	switch step.Action {
	case preview.Replace:
		return step
	case preview.Create:
		return t.renames[step]
	default:
		return nil
	}
}

func (t *tracer) traceReplace(step *preview.Step) {
	if step.New.IsProvider() {
		t.traceProvider(step)
		return
	}
	found := t.traceOptions(step)
	found = t.traceProviderOf(step) || found
	found = t.traceProperties(step) || found
	for _, kind := range []snapshot.LinkKind{snapshot.ReplaceWithLink, snapshot.DeletedWithLink} {
		found = t.followReplaced(step, t.linked(step, kind)[""]) || found
	}
	if found || len(step.Reasons) > 0 {
		if !found {
			t.unexplained(step)
		}
		return
	}
	// A delete-before-replace takes its dependents along, and gives no reasons for them.
	inputs := t.linked(step, snapshot.PropertyLink)
	for key := range step.New.Inputs.Members() {
		found = t.followReplaced(step, inputs[key]) || found
	}
	if !found && !t.followReplaced(step, t.linked(step, snapshot.ParentLink)[""]) {
		t.unexplained(step)
	}
}

func (t *tracer) followReplaced(step *preview.Step, upstream []*preview.Step) bool {
	found := false
	for _, other := range upstream {
		if gone := t.gone(other); gone != nil {
			t.follows(step, gone)
			found = true
		}
	}
	return found
}

// traceUpdate lets a cause reach through a resource that is only updated, to what is replaced behind it.
func (t *tracer) traceUpdate(step *preview.Step) {
	inputs := t.linked(step, snapshot.PropertyLink)
	for _, path := range step.Diffs {
		t.followReplaced(step, inputs[path[0].Key])
	}
}

func (t *tracer) traceOptions(step *preview.Step) bool {
	old := t.stored(step)
	if old.Taint || step.Old.Taint {
		t.addCause(step, Cause{
			Kind: "tainted", Verdict: Real, Message: "it is tainted, which asks for its replacement",
			Advice:   "If it should stay, clear the taint.",
			Commands: []suggest.Command{suggest.Pulumi("state", "untaint", string(old.URN))},
		})
		return true
	}
	was, is := step.Old.Trigger, step.New.Trigger
	if !was.IsSet() || !is.IsSet() || property.Equal(was, is) {
		return false
	}
	path := property.Keys("replacementTrigger")
	cause := Cause{
		Kind: "triggered", Verdict: Real, Message: "its replacementTrigger changed",
		Properties: []PropertyChange{{path.String(), t.mask.Value(path, was, old), t.mask.Value(path, is, old, step.New)}},
		Advice:     "If it should stay, give the trigger its old value.",
	}
	if is.HoldsUnknown() {
		cause.Verdict, cause.Message = Uncertain, "its replacementTrigger is unknown during the preview"
	}
	t.addCause(step, cause)
	return true
}

var selectorPath = property.Keys("spec", "selector")

func (t *tracer) traceProperties(step *preview.Step) bool {
	inputs := t.linked(step, snapshot.PropertyLink)
	before, after := inputLookup(step.Old), inputLookup(step.New)
	var names, changed, unknown []property.Path
	var sources []*preview.Step
	found, selector := false, false
	for _, path := range step.Reasons {
		was, is := before(path), after(path)
		switch upstream := inputs[path[0].Key]; {
		case path.String() == "provider" && !was.Exists() && !is.Exists():
		case judgeName(t.Preview, step, path).IsFaulty():
			names = append(names, path)
		case t.hasDefaultedSelector(step, path):
			selector = true
		case t.comesFromUpstream(step, path, was, is, upstream):
			found = true
		case is.HoldsUnknown() && slices.ContainsFunc(upstream, func(s *preview.Step) bool { return s.Action == preview.Update }):
			unknown = append(unknown, path)
			sources = append(sources, slices.DeleteFunc(slices.Clone(upstream), func(s *preview.Step) bool { return s.Action != preview.Update })...)
		case !property.Equal(was, is) || isMasked(is) || is.Exists() && !property.Equal(is, step.Old.Outputs.At(path)):
			changed = append(changed, path)
		}
	}
	if names != nil {
		t.lostNameCause(step, names)
	}
	if selector {
		t.selectorCause(step)
	}
	if changed != nil {
		t.changedCause(step, changed)
	}
	if unknown != nil {
		t.unknownCause(step, unknown, sources)
	}
	return found || selector || len(names)+len(changed)+len(unknown) > 0
}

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

func isMasked(v property.Value) bool { return v.Text() == property.Masked || v.IsSecret() }

// comesFromUpstream records that a property changes because a resource that it is computed from is replaced.
func (t *tracer) comesFromUpstream(step *preview.Step, path property.Path, was, is property.Value, upstream []*preview.Step) bool {
	found := false
	for _, other := range upstream {
		gone := t.gone(other)
		if gone == nil {
			continue
		}
		// Dependencies are only recorded for whole inputs. For a part of one, the value has to show the link.
		whole := len(path) == 1 && !is.IsObject() && !is.IsArray()
		if whole && t.dependedOn(step, path[0].Key, gone) || is.HoldsUnknown() || isMasked(is) || property.Equal(was, is) || mentions(was, gone.Old) {
			t.follows(step, gone)
			found = true
		}
	}
	return found
}

// dependedOn reports whether an input came from the same resource before; if not, the program has changed it.
func (t *tracer) dependedOn(step *preview.Step, key string, upstream *preview.Step) bool {
	return slices.ContainsFunc(t.stored(step).Links, func(link snapshot.Link) bool {
		return link.URN == upstream.Old.URN && (link.Kind == snapshot.DependencyLink || link.Kind == snapshot.PropertyLink && link.Key == key)
	})
}

func mentions(value property.Value, r *snapshot.Resource) bool {
	return slices.ContainsFunc([]string{r.ID, r.Outputs.Get("name").Text(), r.Outputs.Get("arn").Text(), r.Outputs.Get("metadata", "name").Text()},
		func(identity string) bool { return identity != "" && strings.Contains(value.Raw, identity) })
}

// mostProperties bounds the properties that one cause shows.
const mostProperties = 10

func (t *tracer) describe(step *preview.Step, paths []property.Path) (changes []PropertyChange, names string) {
	before, after := inputLookup(step.Old), inputLookup(step.New)
	texts := make([]string, len(paths))
	for i, path := range paths {
		texts[i] = t.mask.PropertyPath(path)
		if i >= mostProperties {
			continue
		}
		was, is := before(path), after(path)
		if live := step.Old.Outputs.At(path); live.IsSet() && (!was.IsSet() || property.Equal(was, is) || judgeName(t.Preview, step, path).Stale) {
			was = live
		}
		// The top of a large value may be the same on both sides, so show the places that differ.
		differences := property.Compare(path, was, is)
		if len(differences) == 0 {
			differences = []property.Difference{{Path: path, Old: was, New: is}}
		}
		for _, d := range differences[:min(len(differences), mostProperties)] {
			show := func(v property.Value) string {
				return t.mask.Value(property.Keys("inputs").Join(d.Path), v, step.Old, step.New, t.stored(step))
			}
			changes = append(changes, PropertyChange{t.mask.PropertyPath(d.Path), show(d.Old), show(d.New)})
		}
	}
	return changes, words.Some(texts, 3)
}

func (t *tracer) lostNameCause(step *preview.Step, paths []property.Path) {
	changes, names := t.describe(step, paths)
	cause := Cause{
		Kind: "autoname-missing", Verdict: Damage, Properties: changes,
		Message: "the state has lost the generated " + names + ", so the provider makes up a new one",
		Advice:  "Put the name back. Nothing needs to change in the program or the cloud.",
	}
	if judgeName(t.Preview, step, paths[0]).Stale {
		cause.Message = "the inputs hold another generated " + names + " than the object has"
	}
	if fix, possible := t.nameRepair(step, paths); possible {
		cause.Commands = []suggest.Command{fix}
	} else {
		cause.Advice = "The state does not hold enough to put the name back. " +
			"Look up the object's name in the cloud, and set that name in the program."
	}
	t.addCause(step, cause)
}

func (t *tracer) hasDefaultedSelector(step *preview.Step, path property.Path) bool {
	if !path.HasPrefix(selectorPath) {
		return false
	}
	kind, ok := kube.ParseType(step.New.Type)
	stated := step.Old.Inputs.At(selectorPath)
	if kept := step.Old.Outputs.Get(snapshot.InputsCopy); kept.IsObject() && !isMasked(kept) {
		stated = kept.At(selectorPath)
	}
	return ok && kind.HasImmutableSelector() && !stated.IsSet() && step.New.Inputs.At(selectorPath).IsSet() && step.Old.Outputs.At(selectorPath).IsSet()
}

func (t *tracer) selectorCause(step *preview.Step) {
	live, stated := step.Old.Outputs.At(selectorPath), step.New.Inputs.At(selectorPath)
	show := func(v property.Value) string {
		return t.mask.Value(property.Keys("inputs").Join(selectorPath), v, step.Old, step.New, t.stored(step))
	}
	cause := Cause{
		Kind: "defaulted-selector", Properties: []PropertyChange{{selectorPath.String(), show(live), show(stated)}},
		Message:  "it is the selector, not the apiVersion: the server filled in spec.selector, and the program now states it. ",
		Commands: []suggest.Command{suggest.Doctor("fix", "--include-review", "--only", checkid.KubernetesDefaultedSelector, "--urn", string(step.Old.URN), "--write")},
	}
	switch {
	case stated.HoldsUnknown() || isMasked(stated) || isMasked(live):
		cause.Verdict, cause.Message = Uncertain, cause.Message+"The preview does not show whether it equals the live one"
		cause.Advice = "If it equals the live selector, recording that in the state avoids the replacement."
	case property.Equal(live, stated):
		cause.Verdict, cause.Message = Damage, cause.Message+"It equals the live one, so the replacement can be avoided"
		cause.Advice = "Record the live selector in the state."
	default:
		cause.Verdict, cause.Message = Real, cause.Message+"It differs from the live one, and a selector cannot be changed in place"
		cause.Advice, cause.Commands = "To keep the workload, state the live selector in the program, and run explain again.", nil
	}
	t.addCause(step, cause)
}

func (t *tracer) changedCause(step *preview.Step, paths []property.Path) {
	changes, names := t.describe(step, paths)
	t.addCause(step, Cause{
		Kind: "property-changed", Verdict: Real, Properties: changes,
		Message: "a change to " + names + " forces a replacement",
		Advice:  "If that is not meant, give it its old value in the program, or list it in ignoreChanges.",
	})
}

func (t *tracer) unknownCause(step *preview.Step, paths []property.Path, sources []*preview.Step) {
	// If the source is only updated because something else is replaced, that is the root.
	behind := slices.ContainsFunc(sources, t.followsReplacement)
	for _, source := range sources {
		t.follows(step, source)
	}
	if behind {
		return
	}
	changes, names := t.describe(step, paths)
	t.addCause(step, Cause{
		Kind: "property-changed", Verdict: Uncertain, Properties: changes,
		Message:  fmt.Sprintf("%s is unknown while %s is being updated, and a change to it would force a replacement", names, sources[0].URN.Name()),
		Advice:   "Update that resource alone first. The next preview then knows the value.",
		Commands: []suggest.Command{targetCommand(sources)},
	})
}

func (t *tracer) followsReplacement(update *preview.Step) bool {
	inputs := t.linked(update, snapshot.PropertyLink)
	return slices.ContainsFunc(update.Diffs, func(path property.Path) bool {
		return slices.ContainsFunc(inputs[path[0].Key], func(s *preview.Step) bool { return t.gone(s) != nil })
	})
}

func targetCommand(steps []*preview.Step) suggest.Command {
	command := suggest.Pulumi("up")
	for _, step := range steps {
		if !slices.Contains(command.Args, string(step.URN)) {
			command.Args = append(command.Args, "--target", string(step.URN))
		}
	}
	return command
}
