package fleet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
)

// A DropKind is how a state has lost track of a resource.
type DropKind string

// The kinds.
const (
	Vanished  DropKind = "vanished"   // its entry is gone, and no update deleted it
	ChangedID DropKind = "id-changed" // its entry is of another object, and no update replaced it
	NotFound  DropKind = "not-found"  // a refresh did not find its object, and removed the entry
)

// A Drop is an entry that a state lost, while its object may have stayed.
type Drop struct {
	Kind DropKind
	URN  string
	// ID and NewID are masked.
	ID, NewID string
	// Uncertain is set if Pulumi may have deleted the object: an update counts its steps, and does not name them.
	Uncertain bool
	// MovedTo is another stack of the backend that has the entry now.
	MovedTo string

	// object is "" for an entry that has no cloud object.
	object string
	traces []string
	// isBack is set once a later state manages the object, and isOutdated once the stack has moved on.
	isBack, isOutdated bool
}

// IsOrphan reports whether an object was left behind that no stack is known to manage.
func (d *Drop) IsOrphan() bool { return d.object != "" && d.Kind != NotFound && d.isOpen() }

func (d *Drop) isOpen() bool { return !d.isBack && d.MovedTo == "" }

// canRestore reports whether the stack would be as it was with the entry back.
func (d *Drop) canRestore() bool { return d.Kind != ChangedID && d.isOpen() && !d.isOutdated }

// Orphans returns the objects that the stack has left behind, oldest first.
func (h *History) Orphans() []*Drop {
	return slices.DeleteFunc(h.drops(), func(d *Drop) bool { return !d.IsOrphan() })
}

func (h *History) drops() []*Drop {
	var drops []*Drop
	for _, u := range h.Updates {
		drops = append(drops, u.Drops...)
	}
	return drops
}

func (h *History) markMoved() {
	drops := slices.DeleteFunc(h.drops(), func(d *Drop) bool { return d.isBack })
	var traces []string
	for _, d := range drops {
		traces = append(traces, d.traces...)
	}
	holders := findHolders(h.files, traces)
	for _, d := range drops {
		d.MovedTo = holders.of(d.traces)
	}
}

// A transition is the way from one state to the next.
type transition struct {
	*Update
	before, after *snapshot.Snapshot
	// gone are the live entries of before that after lacks, and changed those that it has with another ID.
	gone, changed []*snapshot.Resource
	successors    map[*snapshot.Resource]*snapshot.Resource
	// replacements is how many the update has counted, less those that the states show.
	replacements int
}

// findDrops sets what two states differ in against the steps that the update between them has counted.
// current is the stack's present state, or nil.
func (u *Update) findDrops(before, after, current *snapshot.Snapshot) {
	t := &transition{Update: u, before: before, after: after, replacements: u.ResourceChanges["replace"]}
	u.FollowsKilled = u.hasTracesOfAnother(before, after)
	t.compare()
	if len(t.gone)+len(t.changed) == 0 {
		return
	}
	drops := map[*snapshot.Resource]*Drop{}
	t.accountForGone(drops)
	t.accountForChanged(drops)
	if len(drops) == 0 {
		return
	}
	masker, trail := mask.New(before, after), identity.NewTrail(before, cmp.Or(current, after))
	objects := identity.NewReader(before)
	for _, r := range before.Resources { // in this order, each restore has what the next refers to
		d := drops[r]
		if d == nil {
			continue
		}
		d.URN, d.ID = strings.Clone(string(r.URN)), strings.Clone(masker.ID(r))
		d.object, d.traces = objectOf(r), tracesOf(objects, r)
		if successor := t.successors[r]; successor != nil {
			d.NewID = strings.Clone(masker.ID(successor))
		}
		holder, _ := trail.Holder(r)
		d.isBack = holder != nil
		u.Drops = append(u.Drops, d)
	}
}

func (t *transition) compare() {
	renames := diff.Renames(t.before, t.after)
	t.successors = map[*snapshot.Resource]*snapshot.Resource{}
	awaitsDeletion := map[[2]string]bool{}
	for _, r := range t.after.Resources {
		if r.Delete {
			awaitsDeletion[[2]string{r.Type, r.ID}] = true
		}
	}
	for _, r := range t.before.Resources {
		// The object of a pending replacement is gone already.
		if r != t.before.Live(r.URN) || r.IsDefaultProvider() || r.PendingReplacement {
			continue
		}
		switch successor := t.after.Live(cmp.Or(renames[r.URN], r.URN)); {
		case successor != nil && (successor.ID == r.ID || r.External):
		case awaitsDeletion[[2]string{r.Type, r.ID}]:
			t.replacements--
		case successor == nil:
			t.gone = append(t.gone, r)
		case !t.Refreshes() || !wereCreatedTogether(r, successor): // a provider may respell an ID that it reads
			t.changed, t.successors[r] = append(t.changed, r), successor
		}
	}
}

func wereCreatedTogether(a, b *snapshot.Resource) bool {
	return a.Entry.Get("created").Text() == b.Entry.Get("created").Text()
}

// followsUnrecordedUpdate reports whether an update has run since the last state and left no summary, as one that is
// killed does.
func (t *transition) followsUnrecordedUpdate() bool {
	return t.Unfinished && !t.Before.Unfinished || t.FollowsKilled
}

// hasTracesOfAnother reports whether a program has created a resource of this very stack between two states, and
// before this update began.
func (u *Update) hasTracesOfAnother(before, after *snapshot.Snapshot) bool {
	if before.Root() == nil || after.Root() == nil || !wereCreatedTogether(before.Root(), after.Root()) {
		return false
	}
	return slices.ContainsFunc(after.Resources, func(r *snapshot.Resource) bool {
		created := r.Entry.Get("created").Time()
		isBetween := created.After(before.WrittenAt()) && (created.Before(u.started) || u.Kind == "refresh")
		old := before.Live(r.URN)
		return isBetween && r.Entry.Get("sourcePosition").Exists() && (old == nil || !wereCreatedTogether(old, r))
	})
}

func (t *transition) accountForGone(drops map[*snapshot.Resource]*Drop) {
	deletions := t.ResourceChanges["delete"] + t.ResourceChanges["discard"]
	counted := t.gone
	if len(counted) > deletions {
		counted = t.withoutCollateral()
	}
	isAccounted := len(counted) <= deletions
	for _, r := range counted {
		switch {
		case t.Kind == "refresh" && isAccounted:
			drops[r] = &Drop{Kind: NotFound}
		case t.Kind == "refresh": // it deletes no object, whichever entries it has counted
			drops[r] = &Drop{Kind: Vanished}
		case !isAccounted:
			drops[r] = &Drop{Kind: Vanished, Uncertain: deletions > 0 || t.followsUnrecordedUpdate()}
		}
	}
	for _, r := range t.gone {
		if drops[r] == nil {
			t.Deleted = append(t.Deleted, strings.Clone(string(r.URN)))
		}
	}
}

// withoutCollateral leaves out the gone entries that take an input from one that the update has replaced. If that was
// deleted first, they were deleted before it, and Pulumi does not count those.
func (t *transition) withoutCollateral() []*snapshot.Resource {
	if t.ResourceChanges["replace"] == 0 {
		return t.gone
	}
	collateral := map[*snapshot.Resource]bool{}
	isDeleted := func(link snapshot.Link) bool {
		if link.Kind != snapshot.PropertyLink || link.Target == nil {
			return false
		}
		successor := t.after.Live(link.URN)
		return collateral[link.Target] || successor != nil && !wereCreatedTogether(link.Target, successor)
	}
	var others []*snapshot.Resource
	for _, r := range t.gone {
		if collateral[r] = slices.ContainsFunc(r.Links, isDeleted); !collateral[r] {
			others = append(others, r)
		}
	}
	return others
}

func (t *transition) accountForChanged(drops map[*snapshot.Resource]*Drop) {
	if len(t.changed) <= max(t.replacements, 0) {
		return
	}
	// A refresh within an update drops what is gone without counting it, and the update then creates that.
	uncertain := t.replacements > 0 || t.Refreshes() && t.Kind != "refresh" || t.followsUnrecordedUpdate()
	trail := identity.NewTrail(t.before, t.after)
	for _, r := range t.changed {
		if _, verdict := trail.Holder(r); r.IsManaged() && verdict != identity.Same {
			drops[r] = &Drop{Kind: ChangedID, Uncertain: uncertain}
		}
	}
}

// objectOf returns a text by which an entry's object is known again in the same stack, or "" if it has none.
func objectOf(r *snapshot.Resource) string {
	if !r.IsManaged() || !identity.Traceable(r) {
		return ""
	}
	return identity.Kind(r.Type) + "\x00" + r.ID
}

// openDrops are the drops so far that a later state may make good.
type openDrops struct{ byObject, byURN map[string][]*Drop }

func newOpenDrops() openDrops { return openDrops{map[string][]*Drop{}, map[string][]*Drop{}} }

func (o openDrops) add(drops []*Drop) {
	for _, d := range drops {
		o.byURN[d.URN] = append(o.byURN[d.URN], d)
		if d.object != "" {
			o.byObject[d.object] = append(o.byObject[d.object], d)
		}
	}
}

// settle marks the drops whose object or URN is in the state again after an update, or whose stack it has destroyed.
func (o openDrops) settle(before, after *snapshot.Snapshot, u *Update) {
	outdate := func(urn string) {
		for _, d := range o.byURN[urn] {
			d.isOutdated = true
		}
		delete(o.byURN, urn)
	}
	for _, r := range after.Resources {
		outdate(string(r.URN))
		if old := before.Live(r.URN); old != nil && old.ID == r.ID {
			continue
		}
		for _, d := range o.byObject[objectOf(r)] {
			d.isBack = true
		}
		delete(o.byObject, objectOf(r))
	}
	if u.Kind == "destroy" && len(before.Resources) > 0 && len(after.Resources) == 0 {
		for urn := range o.byURN {
			outdate(urn)
		}
	}
}
