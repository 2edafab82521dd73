package explain

import "github.com/stack-doctor/stack-doctor/internal/document/snapshot"

// A hop is one edit on a resource's way to its new URN.
type hop uint8

const (
	rename hop = iota
	retype
	reparent
	stepAside // a rename to a name that no resource has, where every direct way is blocked
)

// A journey is one try at taking a resource to its new URN. It changes the plan only in commit.
type journey struct {
	plan     *editPlan
	node     *node
	at       snapshot.URNParts
	toParent []EditOption
	edits    []Edit
	// visits has the resource that passes through each URN, and ends the URN at which each comes to rest.
	visits map[snapshot.URN]*node
	ends   map[*node]snapshot.URN
}

// follow makes the hops that change something, and returns an obstacle if one is blocked.
func (j *journey) follow(route []hop) (obstacle string) {
	j.ends = map[*node]snapshot.URN{}
	for _, h := range route {
		to, edit := j.next(h)
		if to == j.at && h != reparent {
			continue
		}
		if obstacle := j.visit(j.node, j.at.URN(), to.URN()); obstacle != "" {
			return obstacle
		}
		j.at, j.edits = to, append(j.edits, edit)
	}
	return ""
}

// next returns where a hop leads, and its edit.
func (j *journey) next(h hop) (snapshot.URNParts, Edit) {
	to, final := j.at, j.node.final.Parts()
	edit := func(verb, value string) Edit {
		return Edit{verb, []snapshot.URN{j.at.URN()}, []EditOption{{"to", []string{value}}}}
	}
	switch h {
	case rename:
		to.Name = final.Name
		return to, edit("rename", to.Name)
	case stepAside:
		to.Name = j.at.Name + "-to-" + final.Name
		return to, edit("rename", to.Name)
	case retype:
		to.Type = final.Type
		return to, edit("retype", to.Type)
	default:
		to.Ancestry = final.Ancestry
		return to, Edit{"reparent", []snapshot.URN{j.at.URN()}, j.toParent}
	}
}

// visit moves a resource and its descendants, and returns an obstacle if one of them cannot go there.
func (j *journey) visit(n *node, from, to snapshot.URN) (obstacle string) {
	holder := j.plan.holders[to]
	if visitor := j.visits[to]; visitor != nil {
		holder = visitor
	}
	isAnothers := holder != nil && holder != n || to != n.final && to != from && j.plan.Step(to) != nil && holder == nil
	switch {
	case n.stays:
		return "that would also move " + from.Name() + ", which the program has under its present URN"
	case isAnothers:
		return "on the way, " + from.Name() + " would get the URN of another resource"
	}
	j.visits[to], j.ends[n] = n, to
	if from.ChildAncestry() == to.ChildAncestry() {
		return ""
	}
	if j.plan.orphans[from.ChildAncestry()] {
		return "the text does not show which resources are the children of " + from.Name()
	}
	return j.visitChildren(n, from, to)
}

func (j *journey) visitChildren(n *node, from, to snapshot.URN) (obstacle string) {
	for _, child := range n.children {
		if child.parent != n {
			continue
		}
		was, is := child.urn.Parts(), child.urn.Parts()
		was.Ancestry, is.Ancestry = from.ChildAncestry(), to.ChildAncestry()
		if obstacle := j.visit(child, was.URN(), is.URN()); obstacle != "" {
			return obstacle
		}
	}
	return ""
}

// commit makes the journey part of the plan.
func (j *journey) commit(newParent snapshot.URN) {
	for urn, n := range j.visits {
		j.plan.holders[urn] = n
	}
	for n, urn := range j.ends {
		n.urn = urn
	}
	if j.toParent != nil {
		j.node.adoptBy(j.plan.holders[newParent])
	}
}
