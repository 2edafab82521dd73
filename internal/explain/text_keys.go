package explain

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

// entryKeys are the parts of an entry that progress lines list among the inputs that change.
var entryKeys = []string{"provider", "taint", "protect", "__defaults"}

// changedKeys returns the inputs that a step of progress lines or of a table changes.
func changedKeys(step *preview.Step) []property.Path {
	return slices.DeleteFunc(slices.Clone(step.Diffs), func(path property.Path) bool {
		return slices.Contains(entryKeys, path[0].Key)
	})
}

// traceKeys finds what the state proves about a step that shows no values. explained says that the replacement already
// has a cause. It returns the same.
func (t *tracer) traceKeys(step *preview.Step, explained bool) bool {
	var lost, others []property.Path
	var updates []*preview.Step
	links := t.inputSources(step)
	for _, path := range changedKeys(step) {
		sources := links[path[0].Key]
		switch {
		case t.scanProvesLost(step, path):
			lost = append(lost, path)
		case t.followReplaced(step, sources):
			explained = true
		default:
			others = append(others, path)
			updates = append(updates, updatesAmong(sources)...)
		}
	}
	if lost != nil {
		t.addNameCause(step, lost)
	}
	selector := t.finding(checkid.KubernetesDefaultedSelector, t.stored(step).URN)
	hasSelector := showsKey(step, "spec") && selector.Check != ""
	if hasSelector {
		t.addSelectorCause(step)
	}
	if explained || lost != nil || hasSelector {
		return true
	}
	for _, update := range updates {
		t.follow(step, update)
	}
	if others != nil && !slices.ContainsFunc(updates, t.followsReplacement) {
		t.addUnseenValuesCause(step, others)
	}
	return others != nil
}

// addUnseenValuesCause names the inputs that change, where the text has neither their values nor their sources.
func (t *tracer) addUnseenValuesCause(step *preview.Step, paths []property.Path) {
	const cannotTell = "The text has no values, so it does not show whether the program changed that, " +
		"or another resource did, or the state has lost a generated name"
	t.addCause(step, Cause{
		Kind:           "property-changed",
		Verdict:        Uncertain,
		Message:        "the replacement comes with a change of " + t.pathWords(paths) + ". " + cannotTell,
		Properties:     t.unseenValues(paths),
		generalMessage: "the replacement comes with a change of the inputs shown. " + cannotTell,
	}).adviseExactPreview()
}

// notShown stands for a value that the text does not have.
const notShown = "[not shown]"

// unseenValues lists properties that change in a way that the text does not show.
func (t *tracer) unseenValues(paths []property.Path) []PropertyChange {
	var changes []PropertyChange
	for _, path := range paths[:min(len(paths), mostProperties)] {
		changes = append(changes, PropertyChange{t.mask.PropertyPath(path), notShown, notShown})
	}
	return changes
}
