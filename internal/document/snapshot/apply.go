package snapshot

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// lineage records, by Origin, the entries whose removal or new identity an edit asked for.
type lineage map[int]bool

// Named reports whether an edit removed the entry with this Origin, or set its URN or ID.
func (s *Snapshot) Named(origin int) bool { return s.lineage[origin] }

// Apply returns the snapshot with the edits made. The result is validated and indexed afresh.
func (s *Snapshot) Apply(edits []Edit) (*Snapshot, error) {
	if len(edits) == 0 {
		return s, nil
	}
	if s.IsAmbiguous() {
		return nil, errors.New("the state has a duplicate key outside its resources, so it is not edited")
	}
	b := s.collect(edits)
	editor := &property.Editor{Text: s.text, Layout: property.LayoutOf(s.document), Splices: s.restateVersion()}
	if err := b.splice(editor); err != nil {
		return nil, err
	}
	text, err := editor.Result()
	if err != nil {
		return nil, err
	}
	edited := s
	if len(editor.Splices) > 0 {
		if edited, err = s.derive(text, b.entries(), b.lineage); err != nil {
			return nil, err
		}
	}
	if b.sort {
		return edited.sorted()
	}
	return edited, nil
}

// IsAmbiguous reports whether a key outside the resources is one that Pulumi and other tools read differently.
func (s *Snapshot) IsAmbiguous() bool {
	return slices.ContainsFunc(s.Faults, func(f Fault) bool { return f.Ambiguous })
}

// A batch is a list of edits, sorted by what they touch.
type batch struct {
	*Snapshot
	changes  map[*Resource][]property.Change
	sections map[string][]property.Change
	removed  map[int]bool
	added    []property.Element
	sort     bool
	lineage  lineage
}

func (s *Snapshot) collect(edits []Edit) *batch {
	b := &batch{
		Snapshot: s, changes: map[*Resource][]property.Change{}, sections: map[string][]property.Change{},
		removed: map[int]bool{}, lineage: lineage{},
	}
	maps.Copy(b.lineage, s.lineage)
	added := map[string]bool{}
	for _, edit := range edits {
		r, change := edit.resource, edit.change
		switch edit.kind {
		case changeResource:
			b.changes[r] = append(b.changes[r], change)
			if key := change.Path[0].Key; key == "urn" || key == "id" {
				b.lineage[r.Origin] = true
			}
		case changeDeployment:
			section := change.Path[0].Key
			change.Path = change.Path[1:]
			b.sections[section] = append(b.sections[section], change)
		case removeResource:
			b.removed[r.Index], b.lineage[r.Origin] = true, true
		case addResource:
			element := property.Element{Before: len(s.Resources), Raw: change.Raw}
			if r != nil {
				element.Before = r.Index
			}
			if !added[change.Raw] {
				added[change.Raw], b.added = true, append(b.added, element)
			}
		case sortResources:
			b.sort = true
		case restateVersion: // every edit does
		}
	}
	return b
}

// spliceResources edits the entries side by side: their splices cannot overlap.
func (b *batch) spliceResources(editor *property.Editor) error {
	const perPart = 1000
	parts := slices.Collect(slices.Chunk(b.All, perPart))
	editors, failures := make([]property.Editor, len(parts)), make([]error, len(parts))
	var editing sync.WaitGroup
	for i, part := range parts {
		editors[i] = property.Editor{Text: editor.Text, Layout: editor.Layout}
		editing.Go(func() { failures[i] = b.splicePart(&editors[i], part) })
	}
	editing.Wait()
	for _, part := range editors {
		editor.Splices = append(editor.Splices, part.Splices...)
	}
	return cmp.Or(failures...)
}

func (b *batch) splicePart(editor *property.Editor, resources []*Resource) error {
	for _, r := range resources {
		changes := b.changes[r]
		switch {
		case changes == nil && !b.removed[r.Index]:
		case r.IsAmbiguous():
			return fmt.Errorf("%s has a duplicate key, so it is not edited", r.URN)
		case !b.removed[r.Index]:
			if err := r.edit(editor, changes); err != nil {
				return fmt.Errorf("%s: %w", r.URN, err)
			}
		}
	}
	return nil
}

func (b *batch) splice(editor *property.Editor) error {
	if err := b.spliceResources(editor); err != nil {
		return err
	}
	for name, changes := range b.sections {
		if err := editor.Edit(b.Section(name), changes, strings.Compare); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	if len(b.removed) == 0 && len(b.added) == 0 {
		return nil
	}
	if len(b.Resources) == 0 {
		return b.addFirst(editor)
	}
	elements := make([]property.Value, len(b.Resources))
	for i, r := range b.Resources {
		elements[i] = r.Entry
	}
	return editor.EditArray(b.Section("resources"), elements, b.removed, b.added)
}

func (r *Resource) edit(editor *property.Editor, changes []property.Change) error {
	// Most edits are to inputs, which are a small part of an entry.
	if r.Inputs.Exists() && !slices.ContainsFunc(changes, func(c property.Change) bool { return len(c.Path) < 2 || c.Path[0].Key != "inputs" }) {
		return editor.EditMember(r.Inputs.Value, changes)
	}
	return editor.Edit(r.Entry, changes, fieldOrder)
}

// addFirst fills a state that has no resources, and so may lack the list.
func (b *batch) addFirst(editor *property.Editor) error {
	if !b.Deployment.Exists() {
		return errors.New("the stack has no deployment to add to")
	}
	entries := make([]string, len(b.added))
	for i, element := range b.added {
		entries[i] = element.Raw
	}
	list := property.Change{Path: property.Keys("resources"), Raw: "[" + strings.Join(entries, ",") + "]"}
	return editor.Edit(b.Deployment, []property.Change{list}, strings.Compare)
}

// entries returns what each entry of the result came from: nil for a new one.
func (b *batch) entries() []*Resource {
	addedBefore := map[int]int{}
	for _, element := range b.added {
		addedBefore[element.Before]++
	}
	var entries []*Resource
	for i, r := range b.Resources {
		if entries = append(entries, make([]*Resource, addedBefore[i])...); !b.removed[i] {
			entries = append(entries, r)
		}
	}
	return slices.Concat(entries, make([]*Resource, addedBefore[len(b.Resources)]), b.Pending)
}

// derive parses an edited text and ties each of its entries to the one it came from.
func (s *Snapshot) derive(text string, from []*Resource, named lineage) (*Snapshot, error) {
	edited, err := parseText(text, min(s.Version, LatestVersion), s.Version >= completeVersion)
	if err != nil {
		return nil, fmt.Errorf("the edited state does not load: %w", err)
	}
	if len(edited.All) != len(from) {
		return nil, fmt.Errorf("the edited state has %d entries where the edits leave %d", len(edited.All), len(from))
	}
	for i, r := range edited.All {
		if r.Origin = -1; from[i] != nil {
			r.Origin = from[i].Origin
		}
	}
	edited.lineage = named
	return edited, nil
}

// sorted moves entries between their slots, so the spacing between them stays where it is.
func (s *Snapshot) sorted() (*Snapshot, error) {
	editor := &property.Editor{Text: s.text}
	from := slices.Clone(s.All)
	for slot, i := range s.Order().sequence {
		if from[slot] = s.Resources[i]; slot != i {
			old := s.Resources[slot].Entry
			editor.Splices = append(editor.Splices, property.Splice{Start: old.Offset, End: old.End(), Text: from[slot].Entry.Raw})
		}
	}
	if len(editor.Splices) == 0 {
		return s, nil
	}
	text, err := editor.Result()
	if err != nil {
		return nil, err
	}
	return s.derive(text, from, s.lineage)
}
