package doctor

import (
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// reaches reports whether start, or a node that can be reached from it, is a goal.
// The search is breadth first and ends on cycles. appendNext appends the nodes that follow one node to a list.
func reaches[Node comparable](start Node, appendNext func([]Node, Node) []Node, isGoal func(Node) bool) bool {
	seen := map[Node]bool{start: true}
	var next []Node
	for queue := []Node{start}; len(queue) > 0; queue = queue[1:] {
		if isGoal(queue[0]) {
			return true
		}
		next = appendNext(next[:0], queue[0])
		for _, node := range next {
			if !seen[node] {
				seen[node] = true
				queue = append(queue, node)
			}
		}
	}
	return false
}

// isOrNeeds reports whether r, or an entry that it needs directly or indirectly, is a goal.
// It does not follow links to entries before firstIndex.
func isOrNeeds(r *snapshot.Resource, firstIndex int, isGoal func(*snapshot.Resource) bool) bool {
	appendNeeded := func(needed []*snapshot.Resource, from *snapshot.Resource) []*snapshot.Resource {
		for _, link := range from.Links {
			if link.Kind.Verified() && link.Target != nil && link.Target.Index >= firstIndex {
				needed = append(needed, link.Target)
			}
		}
		return needed
	}
	return reaches(r, appendNeeded, isGoal)
}

// needsOwnURN reports whether r needs another entry with its URN, and so would be in a cycle without that entry.
func (s *scan) needsOwnURN(r *snapshot.Resource) bool {
	firstIndex := 0
	if s.Order().Right() { // then nothing before the URN's first entry can link to it
		firstIndex = r.First().Index
	}
	namesURN := func(link snapshot.Link) bool { return link.Kind.Verified() && link.URN == r.URN }
	return isOrNeeds(r, firstIndex, func(e *snapshot.Resource) bool { return slices.ContainsFunc(e.Links, namesURN) })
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
