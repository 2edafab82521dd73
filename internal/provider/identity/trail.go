package identity

import "github.com/stack-doctor/stack-doctor/internal/document/snapshot"

// A Trail follows the objects of an older state of a stack into a newer one.
type Trail struct {
	older *Reader
	// all holds the newer state's managed entries, and newcomers those that no older entry accounts for.
	all, newcomers *Index
}

// NewTrail indexes two states.
func NewTrail(older, newer *snapshot.Snapshot) *Trail {
	t := &Trail{NewReader(older), NewIndex(Same), NewIndex(Unsure)}
	type entry struct {
		urn snapshot.URN
		id  string
	}
	hadEntry, hadObject := map[entry]bool{}, NewIndex(Same)
	for _, r := range older.Resources {
		if r.IsManaged() && Traceable(r) {
			hadEntry[entry{r.URN, r.ID}] = true
			hadObject.Add(t.older.Object(r))
		}
	}
	reader := NewReader(newer)
	for _, r := range newer.Resources {
		onlyForgotten := r.Delete && r.RetainOnDelete
		if !r.IsManaged() || !Traceable(r) || onlyForgotten {
			continue
		}
		o := reader.Object(r)
		t.all.Add(o)
		if !hadEntry[entry{r.URN, r.ID}] && hadObject.Find(o) == nil {
			t.newcomers.Add(o)
		}
	}
	return t
}

// Holder returns the entry of the newer state that manages the object of an older entry, or may do so.
// It returns nil and Different if there is none. An entry that stood beside r in the older state is no cause
// for doubt: r was not renamed to it.
func (t *Trail) Holder(r *snapshot.Resource) (*snapshot.Resource, Verdict) {
	if !r.IsManaged() || !Traceable(r) {
		return nil, Different
	}
	o := t.older.Object(r)
	if holder := t.all.Find(o); holder != nil {
		return holder.Entry, Same
	}
	if holder := t.newcomers.Find(o); holder != nil {
		return holder.Entry, Unsure
	}
	return nil, Different
}
