package explain

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
	"github.com/stack-doctor/stack-doctor/internal/provider/nature"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// The text of a preview lacks two things that JSON has: which changes force a replacement, and where inputs come from.
// The tracer makes up for both as far as it can. It takes each change that a diff shows for a possible reason, and
// finds the sources of inputs in the state's links or in the values (text_sources.go). Progress lines and tables show
// only the keys that change, so there the state must prove a cause (text_keys.go).

// shownChanges are the changes of a step's diff, sorted by why they happen.
type shownChanges struct {
	names    []renewal
	selector bool
	upstream bool            // a value comes from a resource that is replaced
	changed  []property.Path // the program gives another value
	unknown  []property.Path // the value is unknown, and no replacement explains that
}

func (c shownChanges) hasMoreThanNames() bool {
	return c.upstream || c.changed != nil || c.unknown != nil
}

// traceTextReplace is traceReplace for text.
func (t *tracer) traceTextReplace(step *preview.Step) {
	if step.New.IsProvider() {
		t.traceTextProvider(step)
		return
	}
	byOption := t.traceTextOptions(step)
	// A resource with a new provider is made from nothing, so its other changes tell nothing.
	if t.followReplacedProvider(step) {
		return
	}
	if !byOption && t.traceTextUpgrade(step) {
		t.traceReplaceLinks(step)
		return
	}
	byProvider := t.traceOtherProvider(step)
	if byProvider && t.Form.HasValues() {
		return
	}
	byLink := t.traceReplaceLinks(step)
	explained := byOption || byProvider || byLink
	if t.Form.HasValues() {
		explained = t.traceChanges(step, explained)
	} else {
		explained = t.traceKeys(step, explained)
	}
	if !explained && !t.traceTextTakenAlong(step) {
		t.addUnexplainedInText(step)
	}
}

// adviseExactPreview gives a cause the way out for where the text does not show enough.
func (c *Cause) adviseExactPreview() {
	c.Advice = "Let explain run the preview itself, in the project's directory. " +
		"It then sees the values, where they come from, and what forces the replacement."
	c.Commands = []suggest.Command{suggest.Doctor("explain")}
}

func (t *tracer) addUnexplainedInText(step *preview.Step) {
	t.addCause(step, Cause{
		Kind:    "unexplained",
		Verdict: Uncertain,
		Message: "the text does not show a reason for this step",
	}).adviseExactPreview()
}

// traceTextOptions also reads the taint that progress lines show among the keys.
func (t *tracer) traceTextOptions(step *preview.Step) bool {
	if !showsKey(step, "taint") || t.Form.HasValues() {
		return t.traceOptions(step)
	}
	t.addTaintedCause(step)
	return true
}

// traceChanges finds the causes in a diff. explained says that the replacement already has one. It returns the same.
func (t *tracer) traceChanges(step *preview.Step, explained bool) bool {
	c := t.sortChanges(step)
	names, chosen := t.lostNames(step, c)
	c.changed = append(c.changed, chosen...)
	if names != nil {
		t.addRenewalCause(step, names, c.changed)
	}
	if c.selector {
		t.mentionOthers(t.addSelectorCause(step), step, slices.DeleteFunc(slices.Clone(c.changed), comesWithSelector))
	}
	switch {
	case names != nil, c.selector, explained:
	case c.changed != nil:
		t.addShownChangeCause(step, c)
	case c.upstream:
	case showsNewID(step):
		t.addForcedCause(step)
	case c.unknown != nil:
		t.traceTextUnknowns(step, c.unknown)
	default:
		return false
	}
	return true
}

// sortChanges also makes the step follow the replacements that its changes come from.
func (t *tracer) sortChanges(step *preview.Step) shownChanges {
	c := shownChanges{selector: t.gainsSelector(step)}
	links, ofOutputs := t.inputSources(step), showsNewID(step)
	for _, change := range step.Changes {
		if t.followShownSources(step, change, links[change.Path[0].Key]) {
			c.upstream = true
			continue
		}
		name, isRenewed := t.renewalOf(step, change)
		switch {
		case isRenewed:
			c.names = append(c.names, name)
		case ofOutputs && t.isOutputChange(step, change):
		case change.New.HoldsUnknown():
			c.unknown = append(c.unknown, change.Path)
		default:
			c.changed = append(c.changed, change.Path)
		}
	}
	return c
}

func showsKey(step *preview.Step, key string) bool {
	return slices.ContainsFunc(step.Diffs, func(path property.Path) bool { return path[0].Key == key })
}

// listsChanges reports whether a diff is known to be the provider's own list of what changes. Otherwise Pulumi may have
// compared the inputs itself, as it does for a taint or --replace, and then shows any change as if it were the reason.
func listsChanges(step *preview.Step) bool {
	pkg := step.New.Package()
	isKnownTo := nature.HasBridgedToken(step.New.Type) || pkg == "kubernetes" || pkg == "azure-native"
	return isKnownTo && !step.ShowsUnchanged
}

var objectUID = property.Keys("metadata", "uid")

// showsNewID reports whether a diff compares the old object with the one that will be made. Pulumi shows that when
// the provider has not said what changes, as when it was not asked, and the provider then generates every name anew.
func showsNewID(step *preview.Step) bool {
	return slices.ContainsFunc(step.Changes, func(change property.Difference) bool {
		isID := slices.Equal(change.Path, property.Keys("id")) || slices.Equal(change.Path, objectUID)
		return isID && change.Old.IsSet()
	})
}

// statedMetadata are the parts of a Kubernetes object's metadata that a program gives. The server fills in the rest.
var statedMetadata = []string{"name", "namespace", "labels"}

// isOutputChange reports whether a change between two objects may be one that any new object has.
func (t *tracer) isOutputChange(step *preview.Step, change property.Difference) bool {
	key := change.Path[0].Key
	switch {
	case key == "id", !change.New.IsSet(), change.New.HoldsUnknown(), t.sourcesOf().isNamedIn(change.Old, step):
		return true
	case autoname.IsKubernetesObject(step.New) && key == "metadata":
		return len(change.Path) < 2 || !slices.Contains(statedMetadata, change.Path[1].Key)
	case autoname.IsKubernetesObject(step.New) && key == "status":
		return true
	}
	entry := t.entries[step]
	return entry != nil && change.Old.IsSet() && !entry.Inputs.Get(key).Exists()
}

// addShownChangeCause blames the values that the program changes. That is sure only if nothing else could be why.
func (t *tracer) addShownChangeCause(step *preview.Step, c shownChanges) {
	cause := t.addChangedCause(step, c.changed)
	names := t.pathWords(c.changed)
	doubt := "the value of " + names + " changed, and that may force the replacement. "
	switch {
	case c.upstream:
		cause.Verdict = Uncertain
		cause.Message = doubt + "Another of its inputs comes from a resource that is replaced"
	case showsNewID(step):
		cause.Verdict = Uncertain
		cause.Message = doubt + "The diff shows a new ID too, as it would for a taint or for --replace"
	case c.unknown != nil:
		cause.Verdict = Uncertain
		cause.Message = doubt + "Another of its inputs is unknown during the preview"
	case t.onlyRefersToGeneratedNames(step):
		cause.Verdict = Uncertain
		cause.Message = doubt + "It looks like the generated name of another resource, which the text does not show"
		cause.Advice = "Give explain the whole preview: the cause probably lies in that other resource."
	case !listsChanges(step):
		cause.Verdict = Uncertain
		cause.Message = doubt + "Beside a taint or --replace, a harmless change looks the same"
	case len(c.changed) > 1:
		cause.Message = "the values of " + names + " changed, and at least one of them forces a replacement"
	}
	t.explainOrigins(cause, step, c.changed)
}

// addForcedCause explains a diff that shows a new object, and nothing that would ask for one.
func (t *tracer) addForcedCause(step *preview.Step) {
	cause := Cause{
		Kind:    "replace-flag",
		Verdict: Uncertain,
		Message: "the diff shows only what any new object has, such as a new ID and a new generated name. " +
			"So no input forces the replacement. A taint, a --replace flag or a replacementTrigger does",
		Advice: "Look for --replace and --target-replace in the command that printed the text. " +
			"If it has neither, let explain run the preview itself.",
		Commands: []suggest.Command{suggest.Doctor("explain")},
	}
	t.addCause(step, cause)
}

// onlyRefersToGeneratedNames reports whether each change of a step gives a generated name another suffix.
func (t *tracer) onlyRefersToGeneratedNames(step *preview.Step) bool {
	return !slices.ContainsFunc(step.Changes, func(change property.Difference) bool {
		stem := autoname.Stem(autoname.LastSegment(change.Old.Text()))
		// The ID of an image looks like a generated name.
		isOfOther := stem != "" && stem != "ami" && !autoname.IsOwnName(step.New, change.Path)
		return !isOfOther || stem != autoname.Stem(autoname.LastSegment(change.New.Text()))
	})
}

// traceTextUnknowns explains a replacement that shows nothing but values which the preview does not know.
func (t *tracer) traceTextUnknowns(step *preview.Step, paths []property.Path) {
	var updates []*preview.Step
	links := t.inputSources(step)
	for _, path := range paths {
		updates = append(updates, updatesAmong(links[path[0].Key])...)
	}
	if updates != nil {
		t.traceUnknownInputs(step, paths, updates)
		return
	}
	changes, names := t.describe(step, paths)
	t.addCause(step, Cause{
		Kind:    "property-changed",
		Verdict: Uncertain,
		Message: "the preview does not know the resource's " + names + ", which comes from another resource " +
			"that changes. If the value changes, the resource is replaced",
		Properties: changes,
	}).adviseExactPreview()
}

// traceTextTakenAlong reports whether a replacement that shows no change is due to another.
func (t *tracer) traceTextTakenAlong(step *preview.Step) bool {
	sources := t.inputSources(step)
	found := false
	for key := range t.stored(step).Inputs.Members() {
		found = t.followReplaced(step, sources[key]) || found
	}
	return found || t.traceTakenAlong(step)
}
