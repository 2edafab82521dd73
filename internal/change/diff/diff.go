// Package diff compares two states, by what edits did to one or by what the two mean.
//
// Edits is for a state and an edit of it, whose entries know where they came from. Meaning is for any two states:
// it first pairs their entries, through renames too, and ignores layout and order. Stored narrows that to what
// an import keeps, and Digest condenses it into a short text.
package diff

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/parallel"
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
// so that what the user reviews is what will be written. before must be a state as it was read.
func Edits(before, after *snapshot.Snapshot) *Diff {
	changes := parallel.Parts(after.All, perPart, func(part []*snapshot.Resource) []Change {
		return edited(before, part)
	})
	d := &Diff{Old: before, New: after, Changes: slices.Concat(changes...)}
	kept := make([]bool, len(before.All))
	order := make([]int, 0, len(after.All))
	for _, r := range after.All {
		if r.Origin >= 0 {
			kept[r.Origin] = true
			order = append(order, r.Origin)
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
	d.compareSections(before, after, "manifest", snapshot.KeySection, "snippets")
	return d
}

// perPart is the number of entries that are worth a turn on another processor.
const perPart = 500

// edited returns a change for each entry that an edit of before has added or changed.
func edited(before *snapshot.Snapshot, entries []*snapshot.Resource) (changes []Change) {
	for _, r := range entries {
		if r.Origin < 0 {
			changes = append(changes, Change{New: r})
			continue
		}
		old := before.All[r.Origin]
		if differences := compareEdited(old, r); len(differences) > 0 || old.URN != r.URN {
			changes = append(changes, Change{old, r, differences})
		}
	}
	return changes
}

// compareEdited returns the differences between an entry and its edited form, but for the URN.
func compareEdited(old, r *snapshot.Resource) []property.Difference {
	if r.HasTextOf(old) {
		return nil
	}
	// Most edits are to inputs, which are a small part of an entry.
	if differsOnlyInInputs(old, r) {
		return old.Inputs.Compare(property.Keys("inputs"), r.Inputs)
	}
	isURN := func(d property.Difference) bool { return d.Path.String() == "urn" }
	return slices.DeleteFunc(property.Compare(nil, old.Entry, r.Entry), isURN)
}

func differsOnlyInInputs(old, r *snapshot.Resource) bool {
	return old.Inputs.Exists() && r.Inputs.Exists() && textAroundInputs(old) == textAroundInputs(r)
}

// textAroundInputs returns the text of an entry before its inputs, and that after them.
func textAroundInputs(r *snapshot.Resource) [2]string {
	start, end := r.Inputs.Offset-r.Entry.Offset, r.Inputs.End()-r.Entry.Offset
	return [2]string{r.Entry.Raw[:start], r.Entry.Raw[end:]}
}

func (d *Diff) compareSections(before, after *snapshot.Snapshot, names ...string) {
	for _, name := range names {
		if was, is := before.Section(name), after.Section(name); !was.IsEmpty() || !is.IsEmpty() {
			d.Sections = append(d.Sections, property.Compare(property.Keys(name), was, is)...)
		}
	}
}
