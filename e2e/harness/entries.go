package harness

import (
	"fmt"
	"slices"
)

// An EntryWatch holds a stack to account by the IDs in its state, for providers that keep no log of their objects.
type EntryWatch struct {
	p      *Project
	before []Object
}

// WatchEntries starts one now.
func (p *Project) WatchEntries() EntryWatch { return EntryWatch{p, p.storedObjects()} }

// storedObjects adds the time of creation to the ID, which for some types is always the same.
func (p *Project) storedObjects() (objects []Object) {
	p.Helper()
	for _, r := range p.Stored(p.Checkpoint()).Resources {
		if r.Custom && r.Type.Package() != "pulumi" {
			address := fmt.Sprint(r.URN.Name(), " ", r.ID, " ", r.Created)
			objects = append(objects, Object{ID: r.URN.Name(), Address: address})
		}
	}
	if objects == nil {
		p.Fatal("the stack has no objects")
	}
	return objects
}

// Harm lists how the entries that came and went differ from the outcome, whose texts are logical names.
func (w EntryWatch) Harm(want Outcome) []string {
	w.p.Helper()
	now := w.p.storedObjects()
	return want.Compare(Without(now, w.before), Without(w.before, now), nil)
}

// WantNoHarm fails the test if an entry came or went.
func (w EntryWatch) WantNoHarm() {
	w.p.Helper()
	if harm := w.Harm(Outcome{}); harm != nil {
		w.p.Fatal(harm)
	}
}

// Without returns the objects that are not among the others.
func Without(all, others []Object) []Object {
	return slices.DeleteFunc(slices.Clone(all), func(o Object) bool { return slices.Contains(others, o) })
}
