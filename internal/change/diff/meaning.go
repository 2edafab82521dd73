package diff

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// Meaning compares two states without regard to layout, order, timestamps or source positions.
func Meaning(before, after *snapshot.Snapshot) *Diff {
	d := &Diff{Old: before, New: after}
	pairs := pairUp(before, after)
	followed := pairs.followRenames(before)
	for _, r := range after.All {
		old := pairs.oldOf[r]
		if old == nil {
			d.Changes = append(d.Changes, Change{New: r})
			continue
		}
		differences := d.setAsideOpaque(compareEntries(followed.All[old.Index], r))
		if len(differences) > 0 || old.URN != r.URN {
			d.Changes = append(d.Changes, Change{old, r, differences})
		}
	}
	for _, old := range before.All {
		if pairs.newOf[old] == nil {
			d.Changes = append(d.Changes, Change{Old: old})
		}
	}
	d.compareSections(followed, after, comparedSections...)
	return d
}

// setAsideOpaque counts the secrets that could not be compared, and returns the other differences.
func (d *Diff) setAsideOpaque(differences []property.Difference) []property.Difference {
	known := slices.DeleteFunc(differences, func(difference property.Difference) bool { return difference.Opaque })
	d.Opaque += len(differences) - len(known)
	return known
}

// comparedSections are the parts of a deployment, beside its resources, that belong to its meaning.
var comparedSections = []string{"secrets_providers", "snippets", "extensions"}

// unordered are the lists of a resource that Pulumi treats as sets.
var unordered = []string{
	"dependencies", "replaceWith", "aliases", "additionalSecretOutputs",
	"ignoreChanges", "replaceOnChanges", "hideDiff",
}

// compareEntries returns the differences in meaning between two entries, but for the URN.
func compareEntries(old, r *snapshot.Resource) []property.Difference {
	if old.Entry.Raw == r.Entry.Raw {
		return nil
	}
	var differences []property.Difference
	for _, field := range differingMembers(old.Entry, r.Entry) {
		bothEmpty := field.old.IsEmpty() && field.new.IsEmpty()
		if field.key != "urn" && !snapshot.Bookkeeping(field.key) && !bothEmpty {
			differences = append(differences, compareField(field)...)
		}
	}
	return differences
}

// compareField compares one field of two entries, and takes as sets the lists that Pulumi does.
func compareField(field memberPair) []property.Difference {
	path := property.Keys(field.key)
	var differences []property.Difference
	switch {
	case slices.Contains(unordered, field.key):
		return compareSets(path, field.old, field.new)
	case field.key == "propertyDependencies":
		for _, input := range differingMembers(field.old, field.new) {
			differences = append(differences, compareSets(path.Key(input.key), input.old, input.new)...)
		}
	case field.key == "inputs" || field.key == "outputs":
		for _, member := range differingMembers(field.old, field.new) {
			compare := property.Compare
			if member.key == snapshot.Defaults {
				compare = compareSets
			}
			differences = append(differences, compare(path.Key(member.key), member.old, member.new)...)
		}
	default:
		return property.Compare(path, field.old, field.new)
	}
	return differences
}

type memberPair struct {
	key      string
	old, new property.Value
}

// differingMembers pairs the members of two objects by key, leaving out those whose text is the same.
func differingMembers(before, after property.Value) []memberPair {
	var pairs []memberPair
	remaining := after.ByStep()
	for key, old := range before.Members() {
		if other := remaining[property.Step{Key: key}]; other.Raw != old.Raw {
			pairs = append(pairs, memberPair{key, old, other})
		}
		delete(remaining, property.Step{Key: key})
	}
	for key, added := range after.Members() {
		if _, isNew := remaining[property.Step{Key: key}]; isNew {
			pairs = append(pairs, memberPair{key: key, new: added})
		}
	}
	return pairs
}

// compareSets returns a difference for each text that only one of two lists has. It merges the sorted lists.
func compareSets(path property.Path, before, after property.Value) []property.Difference {
	sorted := func(list property.Value) []string { return slices.Compact(slices.Sorted(slices.Values(list.Texts()))) }
	quoted := func(text string) property.Value { return property.Value{Raw: jsonscan.Quote(text)} }
	was, is := sorted(before), sorted(after)
	oldIndex, newIndex := indexOfTexts(before), indexOfTexts(after)
	var differences []property.Difference
	for len(was)+len(is) > 0 {
		switch {
		case len(is) == 0 || len(was) > 0 && was[0] < is[0]:
			element := path.Index(oldIndex[was[0]])
			differences = append(differences, property.Difference{Path: path, Old: quoted(was[0]), Element: element})
			was = was[1:]
		case len(was) == 0 || was[0] != is[0]:
			element := path.Index(newIndex[is[0]])
			differences = append(differences, property.Difference{Path: path, New: quoted(is[0]), Element: element})
			is = is[1:]
		default:
			was, is = was[1:], is[1:]
		}
	}
	return differences
}

func indexOfTexts(list property.Value) map[string]int {
	index := map[string]int{}
	for i, element := range list.Elements() {
		index[element.Text()] = i
	}
	return index
}
