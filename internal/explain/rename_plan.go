package explain

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

// An editPlan works out the edits that give resources their new URNs, by following the state through them.
//
// One edit changes the name, the type or the parent, so a resource may pass through other URNs on its way, and a new
// type or parent takes its descendants along. No such URN may be one that another resource has, had or will have.
// That keeps the edits from colliding, and a migration from acting again on its own result.
type editPlan struct {
	*pairing
	nodes map[snapshot.URN]*node // by the URN that they began with
	// holders has the resource that has, or has had, each URN.
	holders map[snapshot.URN]*node
	// orphans holds the ancestries of the deletes whose parents a text does not show.
	orphans map[string]bool
}

// A node is a resource of the state, as the edits so far leave it.
type node struct {
	urn      snapshot.URN
	final    snapshot.URN // empty unless it is paired
	parent   *node
	children []*node // and some that have gone to another parent since
	stays    bool    // the preview does not delete it, so the program has it as it is
}

func newEditPlan(p *pairing) *editPlan {
	plan := &editPlan{p, map[snapshot.URN]*node{}, map[snapshot.URN]*node{}, map[string]bool{}}
	var links [][2]snapshot.URN
	add := func(urn, parent snapshot.URN, stays bool) {
		n := &node{urn: urn, stays: stays}
		plan.nodes[urn], plan.holders[urn] = n, n
		links = append(links, [2]snapshot.URN{urn, parent})
	}
	if p.state != nil {
		for _, r := range p.state.Resources {
			if p.state.Live(r.URN) == r {
				add(r.URN, r.Parent, p.byURN[r.URN] == nil && !r.External)
			}
		}
	}
	for _, c := range p.candidates {
		if !c.isNew() && p.state == nil {
			add(c.URN, c.parent, false)
			plan.orphans[c.URN.Parts().Ancestry] = plan.orphans[c.URN.Parts().Ancestry] || c.parent == ""
		}
		if n := plan.nodes[c.URN]; n != nil && !c.isSingle() {
			n.final = c.partner.URN
		}
	}
	for _, link := range links {
		child, parent := plan.nodes[link[0]], plan.nodes[link[1]]
		// A parent's ancestry is the shorter one, so a cycle of parents is left out.
		if parent != nil && !child.urn.IsRoot() && parent.urn.ChildAncestry() == child.urn.Parts().Ancestry {
			child.adoptBy(parent)
		}
	}
	return plan
}

func (n *node) adoptBy(parent *node) {
	if n.parent = parent; parent != nil {
		parent.children = append(parent.children, n)
	}
}

// hasMoved reports whether the edits give a resource of the state another URN.
func (plan *editPlan) hasMoved(urn snapshot.URN) bool {
	return plan.nodes[urn] != nil && plan.nodes[urn].urn != urn
}

// add fills in the edits of a rename, or its obstacle.
func (plan *editPlan) add(r *renaming) {
	n, next := plan.nodes[r.old.URN], r.old.partner
	switch {
	case n == nil:
		r.obstacle = "the state does not have the old URN"
		return
	case r.old == plan.root:
		r.edits = []Edit{plan.restack()}
		return
	}
	routes := [][]hop{{rename, retype}}
	var toParent []EditOption
	if plan.needsNewParent(n, next) {
		if toParent, r.obstacle = plan.parentOptions(next); r.obstacle != "" {
			return
		}
		routes = [][]hop{{rename, retype, reparent}, {reparent, retype, rename}}
	}
	routes = append(routes, slices.Concat([]hop{stepAside}, routes[0][1:], []hop{rename}))
	for _, route := range routes {
		j := journey{plan: plan, node: n, at: n.urn.Parts(), toParent: toParent, visits: map[snapshot.URN]*node{}}
		if r.obstacle = j.follow(route); r.obstacle == "" {
			j.commit(next.parent)
			r.edits, r.isLeaf = j.edits, n.children == nil && next.children == nil
			return
		}
	}
}

// restack moves every resource to the program's project and stack.
func (plan *editPlan) restack() Edit {
	project, stack := plan.newStack()
	edit, was := Edit{Verb: "restack"}, plan.root.URN.Parts()
	if was.Project != project {
		edit.Options = append(edit.Options, EditOption{"to-project", []string{project}})
	}
	if was.Stack != stack || was.Project == project {
		edit.Options = append(edit.Options, EditOption{"to-stack", []string{stack}})
	}
	for _, n := range plan.nodes {
		parts := n.urn.Parts()
		parts.Project, parts.Stack = project, stack
		if n.urn = parts.URN(); n.urn.IsRoot() {
			n.urn = rootOf(n.urn)
		}
		plan.holders[n.urn] = n
	}
	return edit
}

// needsNewParent reports whether a resource must leave its parent: for its URN, or as that would take it elsewhere.
func (plan *editPlan) needsNewParent(n *node, next *candidate) bool {
	ancestry := n.urn.Parts().Ancestry
	parentWillMove := n.parent != nil && n.parent.final != "" && n.parent.final.ChildAncestry() != ancestry
	return ancestry != next.URN.Parts().Ancestry || parentWillMove
}

// has reports whether the state has, by now, a URN of the program.
func (plan *editPlan) has(urn snapshot.URN) bool {
	if n := plan.holders[urn]; n != nil || plan.state != nil {
		return n != nil && n.urn == urn
	}
	step := plan.Step(urn)
	return step == nil || step.Old != nil && step.Old.URN == urn
}

// parentOptions returns the options of the reparent for a create, or an obstacle.
func (plan *editPlan) parentOptions(next *candidate) (options []EditOption, obstacle string) {
	options = []EditOption{{"to", []string{string(next.parent)}}}
	var ancestors []string
	for c := next; ; c = plan.parentOf(c) {
		if c.parent == "" || preview.IsStandIn(c.parent) {
			return nil, "the text does not show which resource is its new parent"
		}
		if c != next && !c.parent.IsRoot() {
			ancestors = append(ancestors, string(c.parent))
		}
		if plan.has(c.parent) {
			break
		}
		if parent := plan.parentOf(c); parent == nil || !parent.isComponent || !parent.isSingle() {
			return nil, "it goes under " + c.parent.Name() + ", which only an update can put in the state"
		}
	}
	if !plan.has(next.parent) {
		options = append(options, EditOption{Name: "create-parent"})
	}
	if ancestors != nil {
		options = append(options, EditOption{"ancestor", ancestors})
	}
	return options, ""
}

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
