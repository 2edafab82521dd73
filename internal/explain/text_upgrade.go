package explain

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
)

// traceTextUpgrade reports whether a diff shows a new version of the provider, and otherwise only gaps in the outputs.
// A property that the program adds looks like such a gap, so the edits have to wait for an exact preview.
func (t *tracer) traceTextUpgrade(step *preview.Step) bool {
	change := t.versionChangeOf(step)
	if !change.exists() || showsNewID(step) {
		return false
	}
	var gaps []property.Difference
	sources := t.inputSources(step)
	for _, d := range step.Changes {
		switch {
		case sources[d.Path[0].Key] != nil, len(t.sourcesOf().sourcesOf(step, d)) > 0:
			return false
		case step.ShowsUnchanged && t.comesWithNewObject(step, d):
		case t.isShownGap(step, d):
			gaps = append(gaps, d)
		default:
			return false
		}
	}
	if gaps == nil {
		return false
	}
	t.addCause(step, Cause{
		Kind:    "provider-upgraded",
		Verdict: Uncertain,
		Message: "the provider changes " + change.String() + ", and the new version seems to read the stored " +
			"outputs differently. The text does not show whether the program changed these properties too",
		Properties:    t.describeOutputs(step, gaps[:min(len(gaps), mostFaults)]),
		namesVersions: true,
	}).adviseExactPreview()
	return true
}

// showsOwnReason reports whether a diff has a likelier reason for a replacement than the provider's new version.
// Some providers show a new ID in every replacement, so that alone does not point to the provider.
func (t *tracer) showsOwnReason(step *preview.Step) bool {
	c := t.sortChanges(step)
	isPlace := func(path property.Path) bool { return slices.Contains(placeSettings, path[0].Key) }
	return (c.upstream || c.changed != nil) && !slices.ContainsFunc(c.changed, isPlace)
}

// comesWithNewObject reports whether a change is one that any replacement shows, where a diff compares whole objects.
func (t *tracer) comesWithNewObject(step *preview.Step, d property.Difference) bool {
	isID := !d.New.IsSet() && d.Old.Text() != "" && d.Old.Text() == step.Old.ID
	stem := autoname.Stem(d.Old.Text())
	isNewName := stem != "" && stem == autoname.Stem(d.New.Text()) && autoname.IsOwnName(step.New, d.Path)
	return d.New.HoldsUnknown() || isID || isNewName && !t.judgeName(step, d.Path).IsFaulty()
}

// isShownGap is isGap for text. It leaves out a new text or number, which is more likely the program's than a default,
// unless the state's inputs have it already.
func (t *tracer) isShownGap(step *preview.Step, d property.Difference) bool {
	if !isGap(d) || !isPlain(d.New) {
		return false
	}
	if entry := t.entries[step]; entry != nil && entry.Inputs.At(d.Path).IsSet() {
		return property.Equal(entry.Inputs.At(d.Path), d.New)
	}
	return isZero(d.New) || d.New.IsTrue()
}
