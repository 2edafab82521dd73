// Package diff compares two states, by what edits did to one or by what the two mean.
package diff

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A Change is one entry that differs. Old is nil if it was added, and New if it was removed.
type Change struct {
	Old, New   *snapshot.Resource
	Properties []property.Difference
}

// Kind returns "added", "removed", "renamed" or "changed".
func (c Change) Kind() string {
	switch {
	case c.Old == nil:
		return "added"
	case c.New == nil:
		return "removed"
	case c.Old.URN != c.New.URN:
		return "renamed"
	}
	return "changed"
}

// Resource returns the new entry, or the old one if it was removed.
func (c Change) Resource() *snapshot.Resource {
	if c.New == nil {
		return c.Old
	}
	return c.New
}

// A Diff is all that differs between two states.
type Diff struct {
	Old, New *snapshot.Snapshot
	Changes  []Change
	// Sections are the differences outside the resources.
	Sections []property.Difference
	// Moved are the entries that a sort moved. A comparison by meaning has none.
	Moved []*snapshot.Resource
	// Opaque counts the secrets that could not be compared.
	Opaque int
}

// Empty reports whether nothing is known to differ.
func (d *Diff) Empty() bool { return len(d.Changes)+len(d.Sections)+len(d.Moved) == 0 }

// Edits returns what was done to before to get after. It reads the result, not the list of edits,
// so that what the user reviews is what will be written.
func Edits(before, after *snapshot.Snapshot) *Diff {
	d := &Diff{Old: before, New: after}
	kept := make([]bool, len(before.All))
	var order []int
	for _, r := range after.All {
		if r.Origin < 0 {
			d.Changes = append(d.Changes, Change{New: r})
			continue
		}
		old := before.All[r.Origin]
		kept[r.Origin], order = true, append(order, r.Origin)
		differences := compareEdited(old, r)
		if len(differences) > 0 || old.URN != r.URN {
			d.Changes = append(d.Changes, Change{old, r, differences})
		}
	}
	for i, old := range before.All {
		if !kept[i] {
			d.Changes = append(d.Changes, Change{Old: old})
		}
	}
	for _, origin := range snapshot.Moved(order) {
		d.Moved = append(d.Moved, before.All[origin])
	}
	d.compareSections(before, after, "manifest", "snippets")
	return d
}

func compareEdited(old, r *snapshot.Resource) []property.Difference {
	if old.Entry.Raw == r.Entry.Raw {
		return nil
	}
	around := func(r *snapshot.Resource) [2]string {
		return [2]string{r.Entry.Raw[:r.Inputs.Offset-r.Entry.Offset], r.Entry.Raw[r.Inputs.End()-r.Entry.Offset:]}
	}
	// Most edits are to inputs, which are a small part of an entry.
	if old.Inputs.Exists() && r.Inputs.Exists() && around(old) == around(r) {
		return old.Inputs.Compare(property.Keys("inputs"), r.Inputs)
	}
	return slices.DeleteFunc(property.Compare(nil, old.Entry, r.Entry), func(d property.Difference) bool { return d.Path.String() == "urn" })
}

func (d *Diff) compareSections(before, after *snapshot.Snapshot, names ...string) {
	for _, name := range names {
		if was, is := before.Section(name), after.Section(name); !was.IsEmpty() || !is.IsEmpty() {
			d.Sections = append(d.Sections, property.Compare(property.Keys(name), was, is)...)
		}
	}
}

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
		differences := slices.DeleteFunc(compareEntries(followed.All[old.Index], r), func(difference property.Difference) bool {
			if difference.Opaque {
				d.Opaque++
			}
			return difference.Opaque
		})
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

// comparedSections are the parts of a deployment, beside its resources, that belong to its meaning.
var comparedSections = []string{"secrets_providers", "snippets", "extensions"}

// unordered are the lists of a resource that Pulumi treats as sets.
var unordered = []string{"dependencies", "replaceWith", "aliases", "additionalSecretOutputs", "ignoreChanges", "replaceOnChanges", "hideDiff"}

func compareEntries(old, r *snapshot.Resource) []property.Difference {
	if old.Entry.Raw == r.Entry.Raw {
		return nil
	}
	var differences []property.Difference
	for _, pair := range zip(old.Entry, r.Entry) {
		path := property.Keys(pair.key)
		switch {
		case pair.key == "urn" || snapshot.Bookkeeping(pair.key) || pair.old.IsEmpty() && pair.new.IsEmpty():
		case slices.Contains(unordered, pair.key):
			differences = append(differences, compareSets(path, pair.old, pair.new)...)
		case pair.key == "propertyDependencies":
			for _, input := range zip(pair.old, pair.new) {
				differences = append(differences, compareSets(path.Key(input.key), input.old, input.new)...)
			}
		case pair.key == "inputs" || pair.key == "outputs":
			for _, member := range zip(pair.old, pair.new) {
				if member.key == snapshot.Defaults {
					differences = append(differences, compareSets(path.Key(member.key), member.old, member.new)...)
				} else {
					differences = append(differences, property.Compare(path.Key(member.key), member.old, member.new)...)
				}
			}
		default:
			differences = append(differences, property.Compare(path, pair.old, pair.new)...)
		}
	}
	return differences
}

type memberPair struct {
	key      string
	old, new property.Value
}

// zip pairs the members of two objects by key, leaving out those whose text is the same.
func zip(before, after property.Value) []memberPair {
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

func compareSets(path property.Path, before, after property.Value) []property.Difference {
	sorted := func(list property.Value) []string { return slices.Compact(slices.Sorted(slices.Values(list.Texts()))) }
	was, is := sorted(before), sorted(after)
	var differences []property.Difference
	for len(was)+len(is) > 0 {
		switch {
		case len(is) == 0 || len(was) > 0 && strings.Compare(was[0], is[0]) < 0:
			differences, was = append(differences, property.Difference{Path: path, Old: property.Value{Raw: jsonscan.Quote(was[0])}}), was[1:]
		case len(was) == 0 || was[0] != is[0]:
			differences, is = append(differences, property.Difference{Path: path, New: property.Value{Raw: jsonscan.Quote(is[0])}}), is[1:]
		default:
			was, is = was[1:], is[1:]
		}
	}
	return differences
}
