package identity

import (
	"iter"
	"slices"
)

// An Index finds the objects that match another, in a time that does not grow with the number that do not.
// It files each object under every key that a match would share with it.
type Index struct {
	least   Verdict
	buckets map[key]*bucket
}

// NewIndex returns an empty index that finds the objects for which Compare gives least or more.
func NewIndex(least Verdict) *Index { return &Index{least, map[key]*bucket{}} }

// A key is something that two objects can have in common. Its parts may be empty.
type key struct {
	kind, name, where string
	// anywhere is set if a match may be in a place that excludes the object's.
	anywhere bool
}

// keys returns keys of which two objects share at least one if Compare gives least or more.
func (o *Object) keys(least Verdict) []key {
	if least == Same {
		return o.keysForSame()
	}
	keys := []key{{kind: o.kind, name: o.id, where: string(o.Entry.URN)}}
	switch o.strength {
	case noObject:
		return keys
	case looseID:
		keys = append(keys, key{kind: o.kind, name: o.id, where: created(o.Entry)})
	case firmID:
		keys = []key{{name: o.id}}
	}
	for _, name := range []string{o.relation, o.arn, o.uid} {
		if name != "" {
			keys = append(keys, key{name: name})
		}
	}
	if o.unique != "" {
		keys = append(keys, key{name: o.unique, anywhere: true})
	}
	return keys
}

// keysForSame are narrower, so that thousands of objects which may be the same are not all compared.
func (o *Object) keysForSame() []key {
	t := o.target
	places := []string{t.reference, t.settings + t.credentials}
	if o.unique != "" {
		places = append(places, o.unique)
	}
	if t.isDefault() {
		places = append(places, t.settings)
	}
	keys := make([]key, 0, 2*len(places))
	for _, where := range slices.Compact(places) {
		if o.strength == firmID {
			keys = append(keys, key{kind: o.kind, name: o.id, where: where})
		} else {
			keys = append(keys, key{kind: string(o.Entry.URN), name: o.id, where: where})
		}
		if o.relation != "" {
			keys = append(keys, key{kind: o.kind, name: o.relation, where: where})
		}
	}
	for _, name := range []string{o.arn, o.uid} {
		if name != "" {
			keys = append(keys, key{name: o.id, where: name})
		}
	}
	if o.isNamedByARN() {
		keys = append(keys, key{name: o.arn})
	}
	return keys
}

// Add files an object.
func (index *Index) Add(o *Object) {
	for _, k := range o.keys(index.least) {
		if index.buckets[k] == nil {
			index.buckets[k] = &bucket{}
		}
		index.buckets[k].add(o)
	}
}

// Matches yields each filed object that matches o, once.
func (index *Index) Matches(o *Object) iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		yielded := map[*Object]bool{}
		for _, k := range o.keys(index.least) {
			for other := range index.candidates(k, o) {
				if other == o || yielded[other] || Compare(o, other) < index.least {
					continue
				}
				yielded[other] = true
				if !yield(other) {
					return
				}
			}
		}
	}
}

// candidates yields the objects that are filed under one of o's keys, less most of those in other places.
func (index *Index) candidates(k key, o *Object) iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		where := o.place
		if k.anywhere {
			where = nil
		}
		for _, list := range index.buckets[k].near(where) {
			for _, other := range list {
				if !yield(other) {
					return
				}
			}
		}
	}
}

// Find returns a filed object that matches o, or nil.
func (index *Index) Find(o *Object) *Object {
	for other := range index.Matches(o) {
		return other
	}
	return nil
}

// A bucket holds the objects with one key. A large one is also sorted into groups, by what is known of each place.
type bucket struct {
	all    []*Object
	groups []*group
}

// A group holds objects whose places have the same keys, so that any of those rules out all with another value.
type group struct {
	known  uint64
	all    []*Object
	byFact map[fact][]*Object
}

// smallBucket is the size up to which comparing with every member is quicker than grouping them.
const smallBucket = 8

func (b *bucket) add(o *Object) {
	b.all = append(b.all, o)
	switch {
	case b.groups != nil:
		b.addToGroup(o)
	case len(b.all) > smallBucket:
		for _, member := range b.all {
			b.addToGroup(member)
		}
	}
}

func (b *bucket) addToGroup(o *Object) {
	known := o.place.known()
	i := slices.IndexFunc(b.groups, func(g *group) bool { return g.known == known })
	if i < 0 {
		i = len(b.groups)
		b.groups = append(b.groups, &group{known: known, byFact: map[fact][]*Object{}})
	}
	g := b.groups[i]
	g.all = append(g.all, o)
	for _, f := range o.place {
		g.byFact[f] = append(g.byFact[f], o)
	}
}

// near returns lists that hold every object whose place does not exclude where. The bucket may be nil.
func (b *bucket) near(where place) [][]*Object {
	if b == nil {
		return nil
	}
	if b.groups == nil {
		return [][]*Object{b.all}
	}
	lists := make([][]*Object, len(b.groups))
	for i, g := range b.groups {
		lists[i] = g.all
		for _, f := range where {
			if g.known&(1<<f.key) != 0 && len(g.byFact[f]) < len(lists[i]) {
				lists[i] = g.byFact[f]
			}
		}
	}
	return lists
}
