package explain

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
)

// keepsItsObject tells whether the new object of a replacement would be the old one: one name, in one place.
func (t *tracer) keepsItsObject(step *preview.Step) identity.Verdict {
	old := t.stored(step)
	switch {
	case !old.Custom || old.IsProvider() || !step.New.IsManaged() || t.isResumed(step):
		return identity.Different
	case step.Imported:
		return min(t.importsItsObject(step), t.keepsItsPlace(step))
	case t.Form.IsText() && t.entries[step] == nil:
		return min(t.mayKeepItsName(step), t.keepsItsPlace(step))
	case identity.Owns(old), old.External && identity.Traceable(old):
		return min(t.keepsItsName(step), t.keepsItsPlace(step))
	}
	return identity.Different
}

// importsItsObject tells whether the option import leads to the very object that the update then deletes.
func (t *tracer) importsItsObject(step *preview.Step) identity.Verdict {
	switch old := t.stored(step); {
	case old.External, old.RetainOnDelete:
		return identity.Different
	case step.New.ID == "":
		return identity.Unsure
	case identity.SameID(old, step.New):
		return identity.Same
	}
	return identity.Different
}

// mayKeepItsName is keepsItsName for a text without the state, which can only rule it out.
func (t *tracer) mayKeepItsName(step *preview.Step) identity.Verdict {
	isName := func(path property.Path) bool { return autoname.IsOwnName(step.New, path) }
	looksGenerated := autoname.Exact(step.URN.Name(), autoname.LastSegment(step.Old.ID))
	hasNoObject := step.Old.ID != "" && !identity.Owns(step.Old)
	if looksGenerated || hasNoObject || slices.ContainsFunc(step.Diffs, isName) {
		return identity.Different
	}
	return identity.Unsure
}

// keepsItsName tells whether the inputs that name the old object stay as they are, and no other input moves it.
func (t *tracer) keepsItsName(step *preview.Step) identity.Verdict {
	old, planned := t.stored(step), step.New
	if t.Form.IsText() {
		planned = old // but for the changes
	}
	names := namingInputs(old, planned)
	if names == nil {
		return identity.Different
	}
	for _, change := range t.inputChanges(step) {
		overlaps := func(name property.Path) bool { return name.HasPrefix(change.Path) || change.Path.HasPrefix(name) }
		renames := slices.ContainsFunc(names, overlaps)
		switch {
		case !renames && !identity.MayMove(old, change.Path, change.Old), keepsValue(old, change):
		case renames && !t.Form.HasValues() && len(names[0]) > 1:
			return identity.Unsure // only the key metadata is shown
		default:
			return identity.Different
		}
	}
	return identity.Same
}

// namingInputs returns the paths of the planned inputs that name the old object, if the program gives them.
func namingInputs(old, planned *snapshot.Resource) []property.Path {
	var paths []property.Path
	for _, key := range identity.RelationKeys(old) {
		paths = append(paths, property.Keys(key))
	}
	if paths != nil {
		return paths
	}
	candidates := []property.Path{property.Keys("metadata", "name")}
	for key := range planned.Inputs.Members() {
		candidates = append(candidates, property.Keys(key))
	}
	for _, path := range candidates {
		name := planned.Inputs.At(path).Text()
		isName := autoname.IsOwnName(planned, path) || autoname.IsNameKey(path[0].Key) || name == old.ID
		if !isName || !identity.IsNamedBy(old, name) {
			continue
		}
		if autoname.IsMadeUp(planned, path) {
			return nil
		}
		paths = append(paths, path)
	}
	return paths
}

// inputChanges returns the changes of a step's inputs, with the old values that the preview or the state shows.
func (t *tracer) inputChanges(step *preview.Step) []property.Difference {
	old := t.stored(step)
	var changes []property.Difference
	switch {
	case !t.Form.IsText():
		changes = step.Old.Inputs.Compare(nil, step.New.Inputs)
		// A secret is masked on both sides, so only the provider's list shows that it changes.
		before, after := inputLookup(step.Old), inputLookup(step.New)
		for _, path := range step.Reasons {
			if isMasked(after(path)) {
				changes = append(changes, property.Difference{Path: path, Old: before(path), New: after(path)})
			}
		}
	case t.Form.HasValues():
		isOfOutput := func(c property.Difference) bool { return showsNewID(step) && t.isOutputChange(step, c) }
		changes = slices.DeleteFunc(slices.Clone(step.Changes), isOfOutput)
	default:
		for _, path := range changedKeys(step) {
			changes = append(changes, property.Difference{Path: path, Old: old.Inputs.At(path)})
		}
	}
	return slices.DeleteFunc(changes, func(c property.Difference) bool {
		return len(c.Path) == 0 || isInternal(c.Path[0].Key)
	})
}

// keepsValue reports whether a changed input only states what the object already has.
func keepsValue(old *snapshot.Resource, change property.Difference) bool {
	was, is := change.Old, change.New
	if !was.IsSet() {
		was = old.Outputs.At(change.Path)
	}
	if !is.IsString() || isMasked(is) {
		return false
	}
	return was.Text() == is.Text() || identity.IgnoresCase(old) && strings.EqualFold(was.Text(), is.Text())
}

// keepsItsPlace tells whether the new provider reaches the same account, region or cluster as the old one.
func (t *tracer) keepsItsPlace(step *preview.Step) identity.Verdict {
	was, is := step.Old.Provider, step.New.Provider
	if t.Form.IsText() {
		if t.changesProvider(step) {
			return identity.Different
		}
		was = t.stored(step).Provider
		is = was
	}
	before, after := t.providerEntries(was, is)
	oldURN, _, _ := snapshot.SplitReference(was)
	newURN, _, _ := snapshot.SplitReference(is)
	// Two versions of a default provider are made from one configuration.
	areDefault := isDefaultProvider(oldURN) && isDefaultProvider(newURN)
	isUpgrade := areDefault && oldURN != newURN && !isReason(step, "provider")
	switch {
	case before != nil && after != nil && !identity.ReachesAlike(t.stored(step), before, after):
		return identity.Different
	case before != nil && after != nil && !changesSecret(t.Step(newURN)), was == is, isUpgrade:
		return identity.Same
	}
	return identity.Different
}

// providerEntries returns the old and the new entry of a resource's provider. Each is nil if it is not known.
func (t *tracer) providerEntries(was, is string) (before, after *snapshot.Resource) {
	oldURN, _, _ := snapshot.SplitReference(was)
	newURN, _, _ := snapshot.SplitReference(is)
	if t.state != nil {
		before, after = t.state.Provider(was), t.state.Provider(is)
	}
	if step := t.Step(oldURN); step != nil && step.Old != nil {
		before = step.Old
	}
	if step := t.Step(newURN); step != nil {
		after = step.New
	}
	return before, after
}

// changesSecret reports whether a provider's step, which may be nil, may change a setting that the preview masks.
func changesSecret(provider *preview.Step) bool {
	if provider == nil || provider.New == nil {
		return false
	}
	for key, value := range provider.New.Inputs.Members() {
		if isMasked(value) && (len(provider.Reasons) == 0 || isReason(provider, key) || showsKey(provider, key)) {
			return true
		}
	}
	return false
}
