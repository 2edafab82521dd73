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

// traceProvider finds why a provider's own step is a replacement.
func (t *tracer) traceProvider(step *preview.Step) {
	inputs := t.linked(step, snapshot.PropertyLink)
	var unknown, changed []property.Path
	var sources []*preview.Step
	found, replaced := t.traceOptions(step), false
	for key, is := range step.New.Inputs.Members() {
		path, was := property.Keys(key), step.Old.Inputs.Get(key)
		// A secret is masked on both sides, known or not, so only its sources can tell.
		opaque := is.HoldsUnknown() || isMasked(is) && len(inputs[key]) > 0
		switch {
		case strings.HasPrefix(key, "__"), !opaque && property.Equal(was, is) && !isReason(step, key):
		case t.followReplaced(step, inputs[key]):
			found, replaced = true, true
		case opaque && slices.ContainsFunc(inputs[key], func(s *preview.Step) bool { return s.Action == preview.Create }):
			changed = append(changed, path)
		case opaque:
			unknown, sources = append(unknown, path), append(sources, inputs[key]...)
		case len(step.Reasons) == 0 || isReason(step, key):
			changed = append(changed, path)
		}
	}
	// With an unknown setting the provider is not consulted, so its defaults are absent without having been removed.
	for key := range step.Old.Inputs.Members() {
		if !step.New.Inputs.Get(key).Exists() && !strings.HasPrefix(key, "__") &&
			(isReason(step, key) || len(step.Reasons) == 0 && !step.New.Inputs.HoldsUnknown()) {
			changed = append(changed, property.Keys(key))
		}
	}
	switch {
	case changed != nil:
		changes, names := t.describe(step, changed)
		t.addCause(step, Cause{
			Kind: "provider-changed", Verdict: Real, Properties: changes,
			Message: "the provider's " + names + " changed, so it is replaced with all that it manages",
			Advice:  providerChangedAdvice,
		})
	case unknown != nil && !replaced:
		t.unknownConfigCause(step, unknown, sources)
	case !found:
		t.unexplained(step)
	}
}

// The engine targets every provider whatever --target says, so a targeted preview still replaces this one,
// and then fails on the first of its resources.
// If the value does change, the real update fails in that way too, having replaced the provider alone.
const skipPreviewReason = "It takes --skip-preview, because a targeted preview fails on the same unknown value. " +
	"If the update fails too, the value did change: run `stack-doctor scan` before anything else."

const providerChangedAdvice = "If the resources should stay where they are, give the provider its old settings."

func isReason(step *preview.Step, key string) bool {
	return slices.ContainsFunc(step.Reasons, func(path property.Path) bool { return path[0].Key == key })
}

func (t *tracer) unknownConfigCause(provider *preview.Step, settings []property.Path, sources []*preview.Step) {
	changes, names := t.describe(provider, settings)
	cause := Cause{
		Kind: "provider-config-unknown", Verdict: Uncertain, Properties: changes,
		Message: fmt.Sprintf("the provider's %s is unknown during the preview, which does not show where it comes from", names),
		Advice:  "Update the resource that it comes from alone first, with `pulumi up --target URN --skip-preview`; the next preview knows the value. " + skipPreviewReason,
	}
	if len(sources) == 0 {
		t.addCause(provider, cause)
		return
	}
	cause.Message = fmt.Sprintf("its update makes the %s of the provider %s unknown. The real update replaces nothing unless the value turns out to change",
		names, provider.URN.Name())
	cause.Advice = "Read this resource's own diff, then update it alone; the next preview knows the value. " + skipPreviewReason
	update := targetCommand(sources)
	update.Args = append(update.Args, "--skip-preview")
	cause.Commands = []suggest.Command{update}
	if provider.New.Package() == "kubernetes" && provider.Old.Inputs.Get("clusterIdentifier").IsEmpty() {
		identifier := sources[0].URN.Name()
		if stated := provider.New.Inputs.Get("clusterIdentifier"); stated.Text() != "" && !stated.IsUnknown() && !isMasked(stated) {
			identifier = stated.Text()
		}
		cause.Advice += fmt.Sprintf(" Or, for good: give the provider the clusterIdentifier %q in the program, and in the state with the second command.", identifier)
		cause.Commands = append(cause.Commands, suggest.Doctor("edit", "set", "--urn", string(provider.Old.URN),
			"--path", "inputs.clusterIdentifier", "--path", "outputs.clusterIdentifier", "--value", identifier, "--write"))
	}
	for _, source := range sources {
		t.share("unknown "+string(source.URN), provider, func() Cause {
			cause.URN, cause.Action = source.URN, source.Action
			return cause
		})
	}
}

// traceProviderOf finds whether a resource is replaced because it gets another provider.
func (t *tracer) traceProviderOf(step *preview.Step) bool {
	was, is := step.Old.Provider, step.New.Provider
	if was == is || was == "" || is == "" {
		return false
	}
	oldURN, _, _ := snapshot.SplitReference(was)
	newURN, _, _ := snapshot.SplitReference(is)
	if provider := t.Step(newURN); provider != nil && t.gone(provider) != nil {
		t.follows(step, t.gone(provider))
		return true
	}
	// A new reference alone, as after an upgrade, replaces nothing: the engine says when it does.
	if len(step.Reasons) > 0 && !isReason(step, "provider") {
		return false
	}
	t.share("provider "+was+"\x00"+is, step, func() Cause {
		cause := Cause{
			Kind: "provider-changed", URN: newURN, Action: preview.Same, Verdict: Real,
			Message:    "the provider's settings changed, so all that it manages is replaced",
			Properties: append([]PropertyChange{{"provider", was, is}}, t.changedSettings(was, newURN)...),
			Advice:     providerChangedAdvice,
		}
		if oldURN != newURN {
			cause.Message = fmt.Sprintf("resources move from the provider %s to %s, whose settings differ", oldURN.Name(), newURN.Name())
		}
		return cause
	})
	return true
}

// changedSettings compares the old provider's settings with the new one's, as far as either is to be had.
func (t *tracer) changedSettings(oldReference string, newURN snapshot.URN) []PropertyChange {
	if t.state == nil || t.state.Provider(oldReference) == nil {
		return nil
	}
	old := t.state.Provider(oldReference)
	var settings property.Map
	next := t.state.Live(newURN)
	switch step := t.Step(newURN); {
	case step != nil && step.New != nil:
		next, settings = step.New, step.New.Inputs
	case next != nil && next != old:
		settings = next.Inputs
	}
	var changes []PropertyChange
	add := func(key string, is property.Value) {
		if was, path := old.Inputs.Get(key), property.Keys("inputs", key); !property.Equal(was, is) && !isMasked(is) && !strings.HasPrefix(key, "__") {
			changes = append(changes, PropertyChange{key, t.mask.Value(path, was, old, next), t.mask.Value(path, is, old, next)})
		}
	}
	for key, is := range settings.Members() {
		add(key, is)
	}
	if !settings.Exists() && strings.HasPrefix(newURN.Name(), "default") {
		// A default provider has no step, and takes its settings from the stack's configuration.
		for name, is := range t.Config.Members() {
			if key, ok := strings.CutPrefix(name, old.Package()+":"); ok {
				add(key, is)
			}
		}
	}
	return changes
}
