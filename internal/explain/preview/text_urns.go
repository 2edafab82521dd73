package preview

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A locator gives each sighting a URN. A row has only a shortened type and a name, and in a table its ancestors.
// Its URN is the one that fits those, first among the URNs that the text has elsewhere and then in the state.
// If none fits or several do, it gets a stand-in. A resource that is yet to be created is in no state; its URN is put
// together if its parent and its full type are known.
type locator struct {
	*stateIndex
	urns map[*sighting]snapshot.URN

	shown, created urnIndex
	existing       map[label]snapshot.URN
	flatRoot       snapshot.URN // the parent of every new resource, if no other can be
}

// A stateIndex has what all the runs of a log look up in a state.
type stateIndex struct {
	state      *snapshot.Snapshot // may be nil
	stored     urnIndex
	fullTypes  map[string]string // by short type; "" where several have one
	copies     map[object]bool   // the entries that wait for deletion, by URN with and without the ID
	flatParent snapshot.URN      // the root, if it is the only parent
}

func indexState(state *snapshot.Snapshot) *stateIndex {
	x := &stateIndex{state: state, stored: newURNIndex(), fullTypes: map[string]string{}, copies: map[object]bool{}}
	if state == nil {
		return x
	}
	isFlat := true
	for _, entry := range state.Resources {
		x.stored.add(entry.URN)
		if entry.Delete {
			x.copies[object{entry.URN, entry.ID}], x.copies[object{entry.URN, ""}] = true, true
		}
		putUnique(x.fullTypes, shortType(entry.Type), entry.Type)
		isFlat = isFlat && entry.Parts.Ancestry == "" && (entry.Custom || entry.URN.IsRoot())
	}
	if root := state.Root(); root != nil && isFlat {
		x.flatParent = root.URN
	}
	return x
}

// An object is a resource's URN with an ID.
type object struct {
	urn snapshot.URN
	id  string
}

// A urnIndex finds URNs by name and short type, with or without ancestors. It has "" where several fit.
type urnIndex struct{ byLabel, byLineage map[label]snapshot.URN }

func newURNIndex() urnIndex { return urnIndex{map[label]snapshot.URN{}, map[label]snapshot.URN{}} }

func (x urnIndex) add(urn snapshot.URN) {
	parts := urn.Parts()
	var lineage []string
	for typ := range strings.FieldsFuncSeq(parts.Ancestry+"$"+parts.Type, func(c rune) bool { return c == '$' }) {
		lineage = append(lineage, shortType(typ))
	}
	putUnique(x.byLabel, label{shortType(parts.Type), parts.Name}, urn)
	putUnique(x.byLineage, label{strings.Join(lineage, "$"), parts.Name}, urn)
}

// putUnique sets a key's value, or makes it "" if the key already has another.
func putUnique[Key comparable, Text ~string](values map[Key]Text, key Key, value Text) {
	if other, found := values[key]; found && other != value {
		value = ""
	}
	values[key] = value
}

// shortType returns a type as rows show it: aws:s3:Bucket for aws:s3/bucket:Bucket.
func shortType(typ string) string {
	if !strings.Contains(typ, "/") { // as in a row
		return typ
	}
	return tokens.Type(typ).DisplayName()
}

func (s *sighting) label() label { return label{shortType(s.typ), s.name} }

// lineage returns the types from below the root to a row, as far as the tree shows them, and whether that is all.
func (s *sighting) lineage() (types string, isWhole bool) {
	types = s.typ
	for s.row != nil && s.row.parent != nil {
		if s = s.row.parent; s.isRoot() {
			return types, true
		}
		types = s.typ + "$" + types
	}
	return types, s.isRoot()
}

func (s *sighting) standIn() snapshot.URN {
	types, _ := s.lineage()
	return StandIn(types, s.name)
}

func locate(r *textRun, messages []Message, index *stateIndex) *locator {
	l := &locator{
		stateIndex: index, urns: make(map[*sighting]snapshot.URN, len(r.sightings)),
		shown: newURNIndex(), created: newURNIndex(), existing: map[label]snapshot.URN{},
	}
	l.indexText(r, messages)
	l.findFlatRoot(r)
	taken := map[snapshot.URN]bool{}
	for i, s := range r.sightings {
		if !s.isNew() {
			l.urns[s] = cmp.Or(s.urn, l.findExisting(s, i))
			taken[l.urns[s]] = taken[l.urns[s]] || actions[s.op] != ""
		}
	}
	for i, s := range r.sightings {
		if s.isNew() {
			l.urns[s] = cmp.Or(s.urn, l.findNew(s, i))
			if s.urn == "" && taken[l.urns[s]] { // only its parent, which is not shown, tells it from another
				l.urns[s] = StandIn("*$"+s.typ, s.name)
			}
		}
	}
	return l
}

func (s *sighting) isNew() bool { return s.op == "create" }

func (l *locator) indexText(r *textRun, messages []Message) {
	for _, s := range r.sightings {
		switch {
		case s.urn != "" && s.isNew():
			l.created.add(s.urn)
		case s.urn != "":
			l.shown.add(s.urn)
		case !s.isNew():
			putUnique(l.existing, s.label(), s.standIn())
		}
	}
	for _, m := range messages {
		for _, urn := range refusedURNs(m.Text) {
			l.shown.add(urn)
		}
		switch {
		case m.URN == "":
		case m.Op == "create":
			l.created.add(m.URN)
			l.shown.add(m.URN) // a provider says "creating" for a replacement too
		default:
			l.shown.add(m.URN)
		}
	}
}

func (l *locator) findFlatRoot(r *textRun) {
	// A type that the state lacks may be that of a component.
	mayBeParent := func(s *sighting) bool { return s.isNew() && (s.isRoot() || l.fullTypes[s.typ] == "") }
	isFlat := l.flatParent != "" && !slices.ContainsFunc(r.sightings, mayBeParent)
	if isFlat && !r.rows.isTable && r.finalSummary() != nil {
		l.flatRoot = l.flatParent
	}
}

// find returns the URN in an index that fits a sighting, or "". One under other ancestors fits too, as an alias can
// move a resource, unless another row may be the one.
func (l *locator) find(x urnIndex, s *sighting) snapshot.URN {
	if s.row.mayBeCut {
		return ""
	}
	if types, isWhole := s.lineage(); isWhole {
		if urn, found := x.byLineage[label{types, s.name}]; found {
			return urn
		}
	}
	if !s.isNew() && l.existing[s.label()] == "" {
		return ""
	}
	return x.byLabel[s.label()]
}

// findExisting returns the URN for the sighting at an index, whose resource exists.
func (l *locator) findExisting(s *sighting, index int) snapshot.URN {
	if s.urn != "" || s.name == "" {
		return unnamed(s, index)
	}
	inText, inState := l.find(l.shown, s), l.find(l.stored, s)
	return cmp.Or(inText, inState, s.standIn())
}

func (l *locator) findNew(s *sighting, index int) snapshot.URN {
	if s.urn != "" || s.name == "" {
		return unnamed(s, index)
	}
	if urn := l.find(l.created, s); urn != "" {
		return urn
	}
	typ, parent := l.fullType(s.typ), l.parentOf(s)
	if typ != "" && parent != "" && !IsStandIn(parent) && !s.row.mayBeCut {
		parts := parent.Parts()
		parts.Ancestry, parts.Type, parts.Name = parent.ChildAncestry(), typ, s.name
		return parts.URN()
	}
	parts := s.standIn().Parts()
	parts.Type = cmp.Or(typ, s.typ)
	return parts.URN()
}

// unnamed returns the stand-in for a block that has lost the line with its URN.
func unnamed(s *sighting, index int) snapshot.URN {
	name := "unnamed-" + strconv.Itoa(index+1)
	return StandIn(s.typ, cmp.Or(s.id(), name))
}

// fullType returns the type that a row's type is short for, or "" if that is not known.
// Pulumi only shortens by taking off what follows a slash, and a provider's type has none.
func (l *locator) fullType(short string) string {
	if typ, found := l.fullTypes[short]; found {
		return typ
	}
	if strings.Contains(short, "/") || snapshot.IsProviderType(short) || strings.Count(short, ":") != 2 {
		return short
	}
	return ""
}

// parentOf returns the parent of a row's resource, or "" if neither the tree nor the state shows it.
func (l *locator) parentOf(s *sighting) snapshot.URN {
	switch entry := l.entryOf(s); {
	case s.row != nil && s.row.parent != nil:
		return l.urns[s.row.parent]
	case s.isNew():
		return l.flatRoot
	case entry != nil:
		return entry.Parent
	}
	return ""
}

func (l *locator) entryOf(s *sighting) *snapshot.Resource {
	if l.state == nil {
		return nil
	}
	return l.state.First(l.urns[s])
}

// isCustom takes a row's resource for one with an object, unless the state says otherwise or it is a new parent.
func (l *locator) isCustom(s *sighting) bool {
	if entry := l.entryOf(s); entry != nil {
		return entry.Custom
	}
	return !s.isRoot() && (!s.isNew() || !s.row.hasChild)
}
