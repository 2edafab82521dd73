package identity

import (
	"hash/maphash"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// Contested returns the objects of the owners in s that may be the Same as another owner's, in order.
// In a healthy state there are few, and finding them costs much less than reading every object.
func Contested(s *snapshot.Snapshot) []*Object {
	// Hashes keep the table small. A collision only costs a closer look.
	seed, first := maphash.MakeSeed(), make(map[uint64]int, len(s.Resources))
	contested := make([]bool, len(s.Resources))
	claim := func(r *snapshot.Resource, kind, name string) {
		hash := maphash.Comparable(seed, [2]string{kind, name})
		if other, taken := first[hash]; !taken {
			first[hash] = r.Index
		} else if other != r.Index {
			contested[other], contested[r.Index] = true, true
		}
	}
	reader := NewReader(s)
	for _, r := range s.Resources {
		if !Owns(r) {
			continue
		}
		kind, id := reader.kind(r), plainID(r)
		claim(r, kind, id)
		if ends := relationOf(r); ends != nil {
			claim(r, kind, strings.Join(ends, "\x00"))
		}
		// Only an ARN or a UID makes entries of two kinds the Same.
		switch arn, _ := arnOf(r); {
		case strings.Contains(arn, id):
			claim(r, arn, "")
		case arn != "":
			claim(r, arn, id)
		case r.Package() == "kubernetes":
			claim(r, output(r, "metadata", "uid"), id)
		}
	}
	var objects []*Object
	for i, r := range s.Resources {
		if contested[i] {
			objects = append(objects, reader.Object(r))
		}
	}
	return objects
}

// A Pair is two live entries with different URNs that own one object.
type Pair struct{ Earlier, Later *Object }

// Shared pairs each live entry among the objects with an earlier one that is the Same, if there is one.
// Entries with one URN are left out: Pulumi refuses those.
func Shared(objects []*Object) []Pair {
	var pairs []Pair
	earlier := NewIndex(Same)
	for _, o := range objects {
		if o.Entry.Delete {
			continue
		}
		switch owner := earlier.Find(o); {
		case owner == nil:
			earlier.Add(o)
		case owner.Entry.URN != o.Entry.URN:
			pairs = append(pairs, Pair{owner, o})
		}
	}
	return pairs
}

// IsRelation reports whether the object is known by the two things that it ties, and not by its ID.
func (o *Object) IsRelation() bool { return o.relation != "" }

// LacksProvider reports whether the entry names a provider that its state does not have.
func (o *Object) LacksProvider() bool { return o.target.reference != "" && o.target.provider == nil }
