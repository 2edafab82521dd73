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

const providerChangedAdvice = "If the resources should stay where they are, give the provider its old settings."

// settingChanges are the settings of a replaced provider, sorted by why they change.
type settingChanges struct {
	changed  []property.Path // the program gives another value, or none
	unknown  []property.Path // the preview does not show the value
	sources  []*preview.Step // of the unknown ones
	upstream bool            // a value comes from a resource that is replaced
}

// traceProvider finds why a provider's own step is a replacement.
func (t *tracer) traceProvider(step *preview.Step) {
	if len(step.Reasons) == 0 && t.followOnlyRoot(step) {
		return
	}
	byOption := t.traceOptions(step)
	settings := t.sortSettings(step)
	switch {
	case settings.changed != nil:
		t.addSettingsCause(step, settings.changed)
	case settings.upstream:
	case settings.unknown != nil:
		t.addUnknownSettingCauses(step, settings.unknown, settings.sources)
	case !byOption:
		t.addUnexplained(step)
	}
}

func (t *tracer) addSettingsCause(step *preview.Step, settings []property.Path) *Cause {
	changes, names := t.describe(step, settings)
	cause := t.addCause(step, Cause{
		Kind:       "provider-changed",
		Verdict:    Real,
		Message:    "the provider's " + names + " changed, so Pulumi replaces it and all of its resources",
		Properties: changes,
		Advice:     providerChangedAdvice,
	})
	if change := t.versionChangeOf(step); change.exists() && names == "version" {
		t.blameVersion(cause, t.stored(step).URN, change)
	}
	return cause
}

// sortSettings also makes the provider's step follow the replacements that its settings come from.
func (t *tracer) sortSettings(step *preview.Step) settingChanges {
	var s settingChanges
	sources := t.inputSources(step)
	for key, is := range step.New.Inputs.Members() {
		// A secret is masked on both sides, known or not, so only its sources can tell.
		opaque := is.HoldsUnknown() || isMasked(is) && len(sources[key]) > 0
		unchanged := !opaque && property.Equal(step.Old.Inputs.Get(key), is) && !isReason(step, key)
		switch {
		case isInternal(key) || unchanged:
		case t.followReplaced(step, sources[key]):
			s.upstream = true
		case opaque && anyHas(sources[key], preview.Create):
			s.changed = append(s.changed, property.Keys(key))
		case opaque:
			s.unknown = append(s.unknown, property.Keys(key))
			s.sources = append(s.sources, sources[key]...)
		case len(step.Reasons) == 0 || isReason(step, key):
			s.changed = append(s.changed, property.Keys(key))
		}
	}
	s.changed = append(s.changed, removedSettings(step)...)
	return s
}

// removedSettings returns the settings that the program no longer gives, and that may force the replacement.
func removedSettings(step *preview.Step) []property.Path {
	// With an unknown setting the provider is not consulted, so its defaults are absent without having been removed.
	anyMayForce := len(step.Reasons) == 0 && !step.New.Inputs.HoldsUnknown()
	var removed []property.Path
	for key := range step.Old.Inputs.Members() {
		isGone := !isInternal(key) && !step.New.Inputs.Get(key).Exists()
		if isGone && (anyMayForce || isReason(step, key)) {
			removed = append(removed, property.Keys(key))
		}
	}
	return removed
}

// isInternal reports whether an input is the engine's or the provider's own, not the program's.
func isInternal(key string) bool { return strings.HasPrefix(key, "__") }

func isReason(step *preview.Step, key string) bool {
	return slices.ContainsFunc(step.Reasons, func(path property.Path) bool { return path[0].Key == key })
}

// The engine targets every provider whatever --target says, so a targeted preview still replaces this one,
// and then fails on the first of its resources.
// If the value does change, the real update fails in that way too, having replaced the provider alone.
const afterTargetedUpdate = "The next preview then knows the value. " +
	"The update needs --skip-preview, because its preview would fail on the same unknown value. " +
	"If the update fails too, the value did change: run `stack-doctor scan` before anything else."

// addUnknownSettingCauses blames the sources of a provider's unknown settings, or the provider if it has none.
func (t *tracer) addUnknownSettingCauses(provider *preview.Step, settings []property.Path, sources []*preview.Step) {
	changes, names := t.describe(provider, settings)
	cause := Cause{Kind: "provider-config-unknown", Verdict: Uncertain, Properties: changes}
	if len(sources) == 0 {
		cause.Message = "the preview does not know the provider's " + names +
			", and does not show which resource the value comes from"
		cause.Advice = "Find that resource, and first update only it, with `pulumi up --target URN --skip-preview`. " +
			afterTargetedUpdate
		t.addCause(provider, cause)
		return
	}
	cause.Message = fmt.Sprintf("the preview does not know the %s of the provider %s until this resource has been "+
		"updated. The real update replaces nothing unless the value changes", names, provider.URN.Name())
	cause.Advice = "Read this resource's own diff, then update only this resource. " + afterTargetedUpdate
	cause.Commands = []suggest.Command{updateOnly(sources).With("--skip-preview")}
	if provider.New.Package() == "kubernetes" && t.stored(provider).Inputs.Get("clusterIdentifier").IsEmpty() {
		adviseClusterIdentifier(&cause, provider, sources[0])
	}
	for _, source := range sources {
		t.addToSharedCause(unknownSourceKey(source), provider, func() Cause {
			cause.URN, cause.Action = source.URN, source.Action
			return cause
		})
	}
}

func unknownSourceKey(source *preview.Step) string { return "unknown " + string(source.URN) }

// adviseClusterIdentifier adds the lasting way out: with that setting, an unknown kubeconfig replaces nothing.
func adviseClusterIdentifier(cause *Cause, provider, cluster *preview.Step) {
	identifier := cluster.URN.Name()
	stated := provider.New.Inputs.Get("clusterIdentifier")
	if stated.Text() != "" && !stated.IsUnknown() && !isMasked(stated) {
		identifier = stated.Text()
	}
	cause.Advice += fmt.Sprintf(" Or, to solve this permanently, give the provider the clusterIdentifier %q "+
		"in the program, and in the state with the second command.", identifier)
	cause.Commands = append(cause.Commands, suggest.Doctor("edit", "set", "--urn", string(provider.Old.URN),
		"--path", "inputs.clusterIdentifier", "--path", "outputs.clusterIdentifier", "--value", identifier, "--write"))
}

// traceProviderOf reports whether a resource is replaced because it gets another provider.
func (t *tracer) traceProviderOf(step *preview.Step) bool {
	was, is := step.Old.Provider, step.New.Provider
	if was == is || was == "" || is == "" {
		return false
	}
	newURN, _, _ := snapshot.SplitReference(is)
	if provider := t.Step(newURN); provider != nil && t.replacementOf(provider) != nil {
		t.follow(step, t.replacementOf(provider))
		return true
	}
	// A new reference alone, as after an upgrade, replaces nothing: the engine says when it does.
	if len(step.Reasons) > 0 && !isReason(step, "provider") {
		return false
	}
	t.addToSharedCause("provider "+was+"\x00"+is, step, func() Cause { return t.otherProviderCause(was, is) })
	return true
}
