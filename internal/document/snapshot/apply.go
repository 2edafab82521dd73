package snapshot

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/parallel"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// namedEntries records, by Origin, the entries whose removal or new identity an edit asked for.
type namedEntries map[int]bool

// Named reports whether an edit removed the entry with this Origin, or set its URN or ID.
func (s *Snapshot) Named(origin int) bool { return s.named[origin] }

// Apply returns the snapshot with the edits made.
//
// It groups the edits by resource, has a property.Editor turn them into splices, and makes all of those in one copy
// of the text. It then parses that text, so the result is validated and indexed like any state. Sorting is a second
// round of the same, because it depends on the links that the first one leaves.
func (s *Snapshot) Apply(edits []Edit) (*Snapshot, error) {
	if len(edits) == 0 {
		return s, nil
	}
	if s.IsAmbiguous() {
		return nil, errors.New("the state has a duplicate key outside its resources, so it is not edited")
	}
	set := s.collect(edits)
	editor := &property.Editor{Text: s.text, Layout: property.LayoutOf(s.document), Splices: s.restateVersion()}
	if err := set.splice(editor); err != nil {
		return nil, err
	}
	text, err := editor.Result()
	if err != nil {
		return nil, err
	}
	edited := s
	if len(editor.Splices) > 0 {
		edited, err = s.derive(text, editor.Splices, set.entries(), set.named)
		if err != nil {
			return nil, err
		}
	}
	if set.sort {
		return edited.sorted()
	}
	return edited, nil
}

// IsAmbiguous reports whether a key outside the resources is one that Pulumi and other tools read differently.
func (s *Snapshot) IsAmbiguous() bool {
	return slices.ContainsFunc(s.Faults, func(f Fault) bool { return f.Ambiguous })
}

// An editSet is a list of edits, grouped by what they touch.
type editSet struct {
	*Snapshot
	changes  map[*Resource][]property.Change
	sections map[string][]property.Change
	whole    []property.Change // to whole sections
	removed  map[int]bool
	added    []property.Element
	records  []string // of pending operations to add
	sort     bool
	named    namedEntries
}

func (s *Snapshot) collect(edits []Edit) *editSet {
	set := &editSet{
		Snapshot: s,
		changes:  map[*Resource][]property.Change{},
		sections: map[string][]property.Change{},
		removed:  map[int]bool{},
		named:    namedEntries{},
	}
	maps.Copy(set.named, s.named)
	added := map[string]bool{}
	for _, edit := range edits {
		r, change := edit.resource, edit.change
		switch edit.kind {
		case changeResource:
			set.changes[r] = append(set.changes[r], change)
			if key := change.Path[0].Key; key == "urn" || key == "id" {
				set.named[r.Origin] = true
			}
		case changeDeployment:
			section := change.Path[0].Key
			change.Path = change.Path[1:]
			set.sections[section] = append(set.sections[section], change)
		case changeSection:
			set.whole = append(set.whole, change)
		case removeResource:
			set.removed[r.Index] = true
			set.named[r.Origin] = true
		case addResource:
			element := property.Element{Before: len(s.Resources), Raw: change.Raw}
			if r != nil {
				element.Before = r.Index
			}
			if !added[change.Raw] {
				added[change.Raw] = true
				set.added = append(set.added, element)
			}
		case addPending:
			set.records = append(set.records, change.Raw)
		case sortResources:
			set.sort = true
		case restateVersion: // Apply does so for any edit
		}
	}
	return set
}

// spliceResources edits the entries side by side: their splices cannot overlap.
func (set *editSet) spliceResources(editor *property.Editor) error {
	type spliced struct {
		splices []property.Splice
		err     error
	}
	for _, part := range parallel.Parts(set.All, perPart, func(part []*Resource) spliced {
		own := property.Editor{Text: editor.Text, Layout: editor.Layout}
		err := set.splicePart(&own, part)
		return spliced{own.Splices, err}
	}) {
		if part.err != nil {
			return part.err
		}
		editor.Splices = append(editor.Splices, part.splices...)
	}
	return nil
}

func (set *editSet) splicePart(editor *property.Editor, resources []*Resource) error {
	for _, r := range resources {
		changes := set.changes[r]
		switch {
		case changes == nil && !set.removed[r.Index]:
		case r.IsAmbiguous():
			return fmt.Errorf("%s has a duplicate key, so it is not edited", r.URN)
		case !set.removed[r.Index]:
			if err := r.edit(editor, changes); err != nil {
				return fmt.Errorf("%s: %w", r.URN, err)
			}
		}
	}
	return nil
}

func (set *editSet) splice(editor *property.Editor) error {
	if err := set.spliceResources(editor); err != nil {
		return err
	}
	for name, changes := range set.sections {
		if err := editor.Edit(set.Section(name), changes, strings.Compare); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	if set.records != nil {
		set.whole = append(set.whole, set.pendingSection())
	}
	if set.whole != nil {
		if err := editor.Edit(set.Deployment, set.whole, sectionOrder); err != nil {
			return err
		}
	}
	if len(set.removed) == 0 && len(set.added) == 0 {
		return nil
	}
	if len(set.Resources) == 0 {
		return set.addFirst(editor)
	}
	elements := make([]property.Value, len(set.Resources))
	for i, r := range set.Resources {
		elements[i] = r.Entry
	}
	return editor.EditArray(set.Section("resources"), elements, set.removed, set.added)
}

func (set *editSet) pendingSection() property.Change {
	var records []string
	for _, op := range set.Pending {
		records = append(records, op.record())
	}
	return SetSection("pending_operations", "["+strings.Join(append(records, set.records...), ",")+"]").change
}

// sectionOrder is that in which Pulumi writes them.
func sectionOrder(a, b string) int {
	return slices.Index(deploymentKeys, a) - slices.Index(deploymentKeys, b)
}

func (r *Resource) edit(editor *property.Editor, changes []property.Change) error {
	// Most edits are to inputs, which are a small part of an entry.
	isOutsideInputs := func(c property.Change) bool { return len(c.Path) < 2 || c.Path[0].Key != "inputs" }
	if r.Inputs.Exists() && !slices.ContainsFunc(changes, isOutsideInputs) {
		return editor.EditMember(r.Inputs.Value, changes)
	}
	return editor.Edit(r.Entry, changes, fieldOrder)
}

// addFirst fills a state that has no resources, and so may lack the list.
func (set *editSet) addFirst(editor *property.Editor) error {
	if !set.Deployment.Exists() {
		return errors.New("the stack has no deployment to add to")
	}
	entries := make([]string, len(set.added))
	for i, element := range set.added {
		entries[i] = element.Raw
	}
	list := property.Change{Path: property.Keys("resources"), Raw: "[" + strings.Join(entries, ",") + "]"}
	return editor.Edit(set.Deployment, []property.Change{list}, strings.Compare)
}

// entries returns what each entry of the result came from: nil for a new one.
func (set *editSet) entries() []*Resource {
	addedBefore := map[int]int{}
	for _, element := range set.added {
		addedBefore[element.Before]++
	}
	var entries []*Resource
	for i, r := range set.Resources {
		entries = append(entries, make([]*Resource, addedBefore[i])...)
		if !set.removed[i] {
			entries = append(entries, r)
		}
	}
	entries = append(entries, make([]*Resource, addedBefore[len(set.Resources)])...)
	return slices.Concat(entries, set.Pending, make([]*Resource, len(set.records)))
}

// derive parses the text that the splices have made, and ties each of its entries to the one it came from.
func (s *Snapshot) derive(
	text string, splices []property.Splice, from []*Resource, named namedEntries,
) (*Snapshot, error) {
	edited, err := parseText(text, min(s.Version, LatestVersion), s.Version >= completeVersion, s.expectAfter(splices))
	if err != nil {
		return nil, fmt.Errorf("the edited state does not load: %w", err)
	}
	if len(edited.All) != len(from) {
		return nil, fmt.Errorf("the edited state has %d entries where the edits leave %d", len(edited.All), len(from))
	}
	for i, r := range edited.All {
		r.Origin = -1
		if from[i] != nil {
			r.Origin = from[i].Origin
		}
	}
	edited.isEdited = true
	edited.named, edited.Partial, edited.Redacted = named, s.Partial, s.Redacted
	return edited, nil
}

// sorted moves entries between their slots, so the spacing between them stays where it is.
func (s *Snapshot) sorted() (*Snapshot, error) {
	editor := &property.Editor{Text: s.text}
	from := slices.Clone(s.All)
	for slot, i := range s.Order().sequence {
		from[slot] = s.Resources[i]
		if slot != i {
			old := s.Resources[slot].Entry
			splice := property.Splice{Start: old.Offset, End: old.End(), Text: from[slot].Entry.Raw}
			editor.Splices = append(editor.Splices, splice)
		}
	}
	if len(editor.Splices) == 0 {
		return s, nil
	}
	text, err := editor.Result()
	if err != nil {
		return nil, err
	}
	return s.derive(text, editor.Splices, from, s.named)
}
