package doctor

import (
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A budget bounds the links that the searches of one check follow, which would otherwise be quadratic if thousands of
// faults each called for a search of thousands of entries. A search that is cut short counts as having found its goal,
// for that is the answer that withholds a repair or picks the careful one.
type budget struct{ spent int }

const (
	freeLinks   = 50      // of each search
	sharedLinks = 500_000 // of all, beyond those
)

// reaches reports whether start, or a node that can be reached from it, may be a goal.
// The search is breadth first and ends on cycles. appendNext appends the nodes that follow one node to a list.
func reaches[Node comparable](
	b *budget, start Node, appendNext func([]Node, Node) []Node, isGoal func(Node) bool,
) bool {
	seen := map[Node]bool{start: true}
	var next []Node
	followed := 0
	for queue := []Node{start}; len(queue) > 0; queue = queue[1:] {
		if isGoal(queue[0]) || followed > freeLinks && b.spent > sharedLinks {
			return true
		}
		next = appendNext(next[:0], queue[0])
		followed += len(next)
		b.spent += len(next)
		for _, node := range next {
			if !seen[node] {
				seen[node] = true
				queue = append(queue, node)
			}
		}
	}
	return false
}

// isOrNeeds reports whether r, or an entry that it needs directly or indirectly, may be a goal.
// It only follows links to the entries that mayLead there.
func (p *pass) isOrNeeds(r *snapshot.Resource, mayLead, isGoal func(*snapshot.Resource) bool) bool {
	appendNeeded := func(needed []*snapshot.Resource, from *snapshot.Resource) []*snapshot.Resource {
		for _, link := range from.Links {
			if link.Kind.Verified() && link.Target != nil && mayLead(link.Target) {
				needed = append(needed, link.Target)
			}
		}
		return needed
	}
	return reaches(&p.budget, r, appendNeeded, isGoal)
}

// needsOwnURN reports whether r needs another entry with its URN, and so would be in a cycle without that entry.
func (p *pass) needsOwnURN(r *snapshot.Resource) bool {
	knots := p.knots()
	isInKnot := func(e *snapshot.Resource) bool { return knots[e.Index] == knots[r.Index] }
	namesURN := func(link snapshot.Link) bool { return link.Kind.Verified() && link.URN == r.URN }
	return p.isOrNeeds(r, isInKnot, func(e *snapshot.Resource) bool { return slices.ContainsFunc(e.Links, namesURN) })
}

// These bound countDependents, which on a long chain or a dense graph would make a scan quadratic.
const (
	mostDependents = 50
	mostLinks      = mostDependents * mostDependents
)

// countDependents counts the live custom resources that depend on r, directly or indirectly, other than as children.
// If it is not complete, the count is a lower bound. It runs for each finding, so it marks entries in a reused list.
func (p *pass) countDependents(r *snapshot.Resource) (count int, complete bool) {
	if p.counted == nil {
		p.counted = make([]bool, len(p.All))
	}
	found := append(make([]*snapshot.Resource, 0, mostDependents+2), r)
	p.counted[r.Index] = true
	defer func() {
		for _, d := range found {
			p.counted[d.Index] = false
		}
	}()
	links := 0
	for next := 0; next < len(found); next++ {
		for _, dependent := range p.Dependents(found[next].First()) {
			links++
			if links > mostLinks || len(found)-1 > mostDependents {
				return len(found) - 1, false
			}
			d := dependent.Resource
			mayBeReplaced := dependent.Link.Kind != snapshot.ParentLink && d.Custom && !d.Delete
			if mayBeReplaced && !p.counted[d.Index] {
				p.counted[d.Index] = true
				found = append(found, d)
			}
		}
	}
	return len(found) - 1, true
}

// dependentsNote says how many resources may be replaced along with r, as the end of a sentence.
func (p *pass) dependentsNote(r *snapshot.Resource) string {
	count, complete := p.countDependents(r)
	switch {
	case !complete:
		return fmt.Sprintf("; %d or more dependents may be replaced too", max(count, 1))
	case count == 0:
		return "; nothing depends on it"
	}
	return "; " + words.Count(count, "dependent") + " may be replaced too"
}
