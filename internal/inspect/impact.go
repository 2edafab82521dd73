package inspect

import (
	"cmp"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
)

// An Impact is what follows from the loss of one resource. Each list is a tree, depth first, with data first.
type Impact struct {
	// Delete is what `pulumi destroy --target-dependents` deletes with it.
	Delete []Affected `json:"delete"`
	// Replace is what its replacement may replace. The provider of each decides, so only a preview can say.
	Replace []Affected `json:"replace"`
}

// An Affected is one resource of an impact.
type Affected struct {
	URN snapshot.URN `json:"urn"`
	// Depth is 1 for a resource that is tied to the root itself.
	Depth int `json:"depth"`
	// Link ties it to the resource above it in the tree.
	Link      fleet.Link `json:"link"`
	HoldsData bool       `json:"holdsData"`
	Protected bool       `json:"protected"`
	// Stays is set if its object stays in the cloud: it is retained, or only read.
	Stays bool `json:"stays"`
}

// A tie is a link, seen from the URN that it names.
type tie struct {
	dependent *snapshot.Resource
	link      *snapshot.Link
}

// tiesByURN goes by URNs alone, as the engine does here: also for a provider, whatever its ID.
func tiesByURN(s *snapshot.Snapshot) map[snapshot.URN][]tie {
	ties := map[snapshot.URN][]tie{}
	for _, r := range s.Resources {
		for i := range r.Links {
			if link := &r.Links[i]; link.Kind.Verified() {
				ties[link.URN] = append(ties[link.URN], tie{r, link})
			}
		}
	}
	return ties
}

func (v *viewer) impactOf(r *snapshot.Resource) *Impact {
	return &Impact{Delete: v.tree(r.URN, func(tie) bool { return true }), Replace: v.tree(r.URN, v.mayReplace)}
}

// mayReplace is false for a child and for a dependsOn, which take no value.
func (v *viewer) mayReplace(t tie) bool {
	const withPropertyLinks = 3 // the first format that tells the two kinds of dependency apart
	switch {
	case !t.dependent.Custom || t.dependent.External || t.dependent.Delete:
		return false
	case t.link.Kind == snapshot.DependencyLink:
		return v.state.Version < withPropertyLinks
	}
	return t.link.Kind != snapshot.ParentLink
}

// mostTelling orders the links that one resource has to another. The dependencies repeat those of the properties.
var mostTelling = []snapshot.LinkKind{
	snapshot.DeletedWithLink, snapshot.ReplaceWithLink, snapshot.PropertyLink,
	snapshot.ProviderLink, snapshot.ParentLink, snapshot.DependencyLink,
}

type branch struct {
	tie
	above       *branch
	below       []*branch
	leadsToData bool
}

// grow has each resource once, on a shortest way from the root. It returns the branches by depth, the root first.
func (v *viewer) grow(root snapshot.URN, follows func(tie) bool) []*branch {
	urns, all := []snapshot.URN{root}, []*branch{{}}
	byURN := map[snapshot.URN]*branch{root: all[0]}
	for i := 0; i < len(all); i++ {
		for _, t := range v.ties[urns[i]] {
			switch known := byURN[t.dependent.URN]; {
			case !follows(t):
			case known == nil:
				b := &branch{tie: t, above: all[i]}
				urns, all, byURN[t.dependent.URN] = append(urns, t.dependent.URN), append(all, b), b
				b.above.below = append(b.above.below, b)
			case known.above == all[i] && tellsMore(t.link, known.link):
				known.tie = t
			}
		}
	}
	return all
}

func tellsMore(a, b *snapshot.Link) bool {
	return slices.Index(mostTelling, a.Kind) < slices.Index(mostTelling, b.Kind)
}

func (v *viewer) tree(root snapshot.URN, follows func(tie) bool) []Affected {
	all := v.grow(root, follows)
	for _, b := range slices.Backward(all[1:]) {
		b.leadsToData = b.leadsToData || v.holdsData(b.dependent)
		b.above.leadsToData = b.above.leadsToData || b.leadsToData
	}
	type visit struct {
		*branch
		depth int
	}
	affected := make([]Affected, 0, len(all)-1)
	for stack := []visit{{all[0], 0}}; len(stack) > 0; {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if next.depth > 0 {
			affected = append(affected, v.affected(next.tie, next.depth))
		}
		slices.SortStableFunc(next.below, func(a, b *branch) int { return v.gravity(b) - v.gravity(a) })
		for _, b := range slices.Backward(next.below) {
			stack = append(stack, visit{b, next.depth + 1})
		}
	}
	return affected
}

func (v *viewer) gravity(b *branch) int {
	switch {
	case !b.leadsToData:
		return 0
	case v.holdsData(b.dependent):
		return 2
	}
	return 1
}

func (v *viewer) affected(t tie, depth int) Affected {
	r := cmp.Or(v.state.Live(t.dependent.URN), t.dependent)
	return Affected{
		URN: r.URN, Depth: depth, Link: fleet.LinkOf(t.link, v.masker),
		HoldsData: v.holdsData(r), Protected: r.Protect, Stays: r.RetainOnDelete || r.External,
	}
}

// holdsData is false for a component: its children are in the tree, and hold what there is.
func (v *viewer) holdsData(r *snapshot.Resource) bool {
	return r.IsManaged() && v.Config.HoldsData(r.URN)
}
