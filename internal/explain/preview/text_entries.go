package preview

import (
	"cmp"
	"encoding/json"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A textEntry is the part of a state's entry that text can show.
type textEntry struct {
	URN            snapshot.URN `json:"urn"`
	Type           string       `json:"type"`
	Custom         bool         `json:"custom,omitempty"`
	ID             string       `json:"id,omitempty"`
	Parent         snapshot.URN `json:"parent,omitempty"`
	Provider       string       `json:"provider,omitempty"`
	Protect        bool         `json:"protect,omitempty"`
	RetainOnDelete bool         `json:"retainOnDelete,omitempty"`
	inputs         string
}

func (e textEntry) resource() *snapshot.Resource {
	raw, _ := json.Marshal(e) // strings and booleans always encode
	return snapshot.ParseResource(string(raw[:len(raw)-1]) + `,"inputs":` + cmp.Or(e.inputs, "{}") + "}")
}

// fill gives a step what a sighting shows of its resource.
func (m *stepMaker) fill(step *Step, s *sighting) {
	was := textEntry{URN: step.URN, Type: step.URN.Parts().Type, RetainOnDelete: s.retained}
	if s.block != nil {
		was.Custom, was.Parent = m.tree.isCustom(s), m.tree.parentOf(s)
	} else {
		was.Custom, was.Parent, step.Diffs = m.isCustom(s), m.parentOf(s), s.row.keys
	}
	is := was
	if b := s.block; b != nil {
		step.Protected = b.protected && step.Action != Create
		was.ID, was.Provider, was.Protect = b.id, b.oldProvider, b.protected || b.unprotected
		is.Provider, is.Protect = b.newProvider, b.protected
		properties := buildTree(b.body.entries)
		was.inputs, is.inputs = properties.json(oldSide), properties.json(newSide)
		step.readChanges(properties)
	}
	if step.Action != Create {
		step.Old = was.resource()
	}
	if step.Action != Delete {
		step.New = is.resource()
	}
}

func (s *Step) readChanges(properties *node) {
	if s.Action != Update && s.Action != Replace {
		return
	}
	s.Changes = properties.appendChanges(nil, make(property.Path, 0, deepestValue+1))
	s.ShowsUnchanged = properties.showsUnchanged()
	for _, change := range s.Changes {
		s.Diffs = append(s.Diffs, change.Path)
	}
}

// A diffTree knows which blocks of a diff may be parents. A URN has the types of its ancestors, but not their names.
type diffTree struct {
	byAncestry map[string]*sighting // that of its children; nil where several resources have one
	isAncestry map[string]bool
}

func newDiffTree(r *textRun) diffTree {
	t := diffTree{byAncestry: map[string]*sighting{}, isAncestry: map[string]bool{}}
	for _, s := range r.sightings {
		if s.block == nil || s.urn == "" {
			continue
		}
		ancestry := s.urn.ChildAncestry()
		if other, found := t.byAncestry[ancestry]; !found {
			t.byAncestry[ancestry] = s
		} else if other != nil && other.urn != s.urn {
			t.byAncestry[ancestry] = nil
		}
		t.isAncestry[s.urn.Parts().Ancestry] = true
	}
	return t
}

// parentOf returns a block's parent, or "" if that is in doubt. The diff hides a parent that stays the same, so the one
// that it shows must also have moved the block to the right. A parent that is deleted comes after its children.
func (t diffTree) parentOf(s *sighting) snapshot.URN {
	parts := s.urn.Parts()
	parent := t.byAncestry[parts.Ancestry]
	if parent == nil || s.urn == "" || s.isRoot() || rootName(parts) != rootName(parent.urn.Parts()) {
		return ""
	}
	if parent.isRoot() || s.block.column > parent.block.column || s.op == "delete" && parent.op == "delete" {
		return parent.urn
	}
	return ""
}

// isCustom tells a component by its lack of an ID and a provider. A new resource has no ID either, and the diff hides
// a default provider that has no version; it is then taken for a component if it has children or no properties.
func (t diffTree) isCustom(s *sighting) bool {
	b := s.block
	switch {
	case s.isRoot():
		return false
	case b.id != "", b.newProvider != "", s.urn == "", actions[s.op] == Replace, snapshot.IsProviderType(s.typ):
		return true
	}
	return s.op == "create" && b.body.entries != nil && !t.isAncestry[s.urn.ChildAncestry()]
}
