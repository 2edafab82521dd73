package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// Resources can get a provider that has no step of its own: another one of the program's, or a new default provider,
// which previews hide. The settings of the two must then be pieced together from the state and the configuration.

func isDefaultProvider(urn snapshot.URN) bool { return strings.HasPrefix(urn.Name(), "default") }

// otherProviderCause returns the cause for resources whose provider reference changes.
func (t *tracer) otherProviderCause(was, is string) Cause {
	oldURN, _, _ := snapshot.SplitReference(was)
	newURN, _, _ := snapshot.SplitReference(is)
	message := "the provider's settings changed, so Pulumi replaces all of its resources"
	if oldURN != newURN {
		message = fmt.Sprintf("the resources move from the provider %s to the provider %s, which has other settings",
			oldURN.Name(), newURN.Name())
	}
	changes := t.changedSettings(was, newURN)
	cause := Cause{
		Kind:       "provider-changed",
		URN:        newURN,
		Action:     preview.Same,
		Verdict:    Real,
		Message:    message,
		Properties: append([]PropertyChange{{"provider", was, is}}, changes...),
		Advice:     providerChangedAdvice,
	}
	version := t.versionsBetween(oldURN, newURN)
	isVersion := func(c PropertyChange) bool { return c.Path == "version" }
	if version.exists() && all(changes, isVersion) && isDefaultProvider(oldURN) && isDefaultProvider(newURN) {
		t.blameVersion(&cause, oldURN, version)
		cause.Message += ". Its settings may have changed too"
		cause.Advice += " If the resources are still replaced after that, give the provider its old settings."
	}
	isMove := func(c PropertyChange) bool { return slices.Contains(placeSettings, c.Path) }
	if !slices.ContainsFunc(changes, isMove) && isDefaultProvider(newURN) {
		t.describeOldProvider(&cause, was)
	}
	cause.mention(version)
	return cause
}

// describeOldProvider says what a provider had, and where to look, where its successor's place is not known.
func (t *tracer) describeOldProvider(cause *Cause, reference string) {
	pkg := snapshot.PackageOf(cause.URN.Parts().Type)
	cause.Advice += " A default provider takes them from the keys " + pkg + ":* in the stack's configuration, " +
		"which may import an ESC environment, and otherwise from environment variables. Look for what changed there."
	if t.state == nil || t.state.Provider(reference) == nil {
		cause.Message += ". The preview does not show them, but the state has the old ones"
		return
	}
	old := t.state.Provider(reference)
	var had []string
	for key, was := range old.Inputs.Members() {
		isListed := slices.ContainsFunc(cause.Properties, func(c PropertyChange) bool { return c.Path == key })
		if isListed || !isChosenSetting(key, was) || t.Config.Get(pkg+":"+key).Exists() {
			continue
		}
		shown := t.mask.Value(property.Keys("inputs", key), was, old)
		had = append(had, key+" "+shown)
		cause.Properties = append(cause.Properties, PropertyChange{key, shown, notShown})
		if slices.Contains(placeSettings, key) && shown == was.Raw && old.IsDefaultProvider() {
			cause.Commands = append(cause.Commands, suggest.Pulumi("config", "set", pkg+":"+key, was.Text()))
		}
	}
	if had != nil {
		cause.Message += ". The old provider had " + words.Some(had, 3)
	}
	if had != nil && !t.Form.IsText() { // text does not show the configuration
		cause.Message += ", which the stack's configuration does not set"
	}
}

// placeSettings say where a provider works, and are no secrets.
var placeSettings = []string{"region", "zone", "location", "project", "subscriptionId"}

// isChosenSetting leaves out what the engine and the SDKs write into every provider.
func isChosenSetting(key string, value property.Value) bool {
	isOfPlugin := isInternal(key) || key == "version" || key == "pluginDownloadURL"
	return !isOfPlugin && !value.IsEmpty() && value.Text() != "false" && !strings.HasPrefix(key, "skip")
}

// changedSettings compares the old provider's settings with the new one's, as far as both are known.
func (t *tracer) changedSettings(oldReference string, newURN snapshot.URN) []PropertyChange {
	if t.state == nil || t.state.Provider(oldReference) == nil {
		return nil
	}
	old := t.state.Provider(oldReference)
	next, settings := t.newProvider(newURN, old)
	var changes []PropertyChange
	compare := func(key string, is property.Value) {
		was := old.Inputs.Get(key)
		if property.Equal(was, is) || isMasked(is) || isInternal(key) {
			return
		}
		show := func(v property.Value) string { return t.mask.Value(property.Keys("inputs", key), v, old, next) }
		changes = append(changes, PropertyChange{key, show(was), show(is)})
	}
	for key, is := range settings.Members() {
		compare(key, is)
	}
	if !settings.Exists() && isDefaultProvider(newURN) {
		// A default provider has no step, and takes its settings from the stack's configuration.
		for name, is := range t.Config.Members() {
			if key, ok := strings.CutPrefix(name, old.Package()+":"); ok {
				compare(key, is)
			}
		}
	}
	return changes
}

// newProvider returns the entry of the provider that takes over from old, or nil, and its new settings if known.
func (t *tracer) newProvider(urn snapshot.URN, old *snapshot.Resource) (*snapshot.Resource, property.Map) {
	if step := t.Step(urn); step != nil && step.New != nil {
		return step.New, step.New.Inputs
	}
	next := t.state.Live(urn)
	if next == nil || next == old {
		return next, property.Map{}
	}
	return next, next.Inputs
}
