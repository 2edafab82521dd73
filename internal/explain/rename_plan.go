package explain

import (
	"cmp"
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

	lastParent   *node
	neededByLast map[*node]bool
}

// A node is a resource of the state, as the edits so far leave it.
type node struct {
	entry    *snapshot.Resource
	urn      snapshot.URN
	final    snapshot.URN // empty unless it is paired
	parent   *node
	children []*node // and some that have gone to another parent since
	users    []*node // those that depend on it, other than as children
	stays    bool    // the preview does not delete it, so the program has it as it is
}

func newEditPlan(p *pairing) *editPlan {
	plan := &editPlan{
		pairing: p, nodes: map[snapshot.URN]*node{}, holders: map[snapshot.URN]*node{}, orphans: map[string]bool{},
	}
	var all []*node
	add := func(urn snapshot.URN, entry *snapshot.Resource) {
		n := &node{urn: urn, entry: entry, stays: p.byURN[urn] == nil && !entry.External}
		plan.nodes[urn], plan.holders[urn], all = n, n, append(all, n)
	}
	if p.state != nil {
		for _, r := range p.state.Resources {
			if p.state.Live(r.URN) == r {
				add(r.URN, r)
			}
		}
	}
	for _, c := range p.candidates {
		if !c.isNew() && p.state == nil {
			add(c.URN, c.entry)
		}
	}
	for _, n := range all {
		plan.place(n)
		for _, needed := range plan.dependenciesOf(n) {
			needed.users = append(needed.users, n)
		}
	}
	return plan
}

// place gives a node its final URN and its parent.
func (plan *editPlan) place(n *node) {
	parentURN, ancestry := n.entry.Parent, n.urn.Parts().Ancestry
	if c := plan.byURN[n.urn]; c != nil {
		parentURN = cmp.Or(parentURN, c.parent)
		plan.orphans[ancestry] = plan.orphans[ancestry] || parentURN == ""
		if !c.isSingle() {
			n.final = c.partner.URN
		}
	}
	// A parent's ancestry is the shorter one, so a cycle of parents is left out.
	if parent := plan.nodes[parentURN]; parent != nil && !n.urn.IsRoot() && parent.urn.ChildAncestry() == ancestry {
		n.adoptBy(parent)
	}
}

// dependsOn reports whether a parent needs another resource, directly or not, which then cannot become its child.
// The children of one parent come one after the other, so only the last answer is kept.
func (plan *editPlan) dependsOn(parent, other *node) bool {
	if parent != plan.lastParent {
		if followers, areFew := other.fewFollowers(); areFew { // many new parents may each need much of the state
			return slices.Contains(followers, parent)
		}
		plan.lastParent, plan.neededByLast = parent, map[*node]bool{}
		for queue := []*node{parent}; len(queue) > 0; queue = queue[1:] {
			n := queue[0]
			if n == nil || plan.neededByLast[n] {
				continue
			}
			plan.neededByLast[n] = true
			queue = append(append(queue, n.parent), plan.dependenciesOf(n)...)
		}
	}
	return plan.neededByLast[other]
}

func (plan *editPlan) dependenciesOf(n *node) (needed []*node) {
	for _, link := range n.entry.Links {
		if other := plan.nodes[link.URN]; other != nil && link.Kind.Verified() && link.Kind != snapshot.ParentLink {
			needed = append(needed, other)
		}
	}
	return needed
}

// fewFollowers returns a node with all that depends on it, unless that is many.
func (n *node) fewFollowers() (followers []*node, areFew bool) {
	const most = 64
	followers = []*node{n}
	for i := 0; i < len(followers); i++ {
		one := followers[i]
		if len(followers)+len(one.users)+len(one.children) > most {
			return nil, false
		}
		for at, next := range slices.Concat(one.users, one.children) {
			isFollower := at < len(one.users) || next.parent == one
			if isFollower && !slices.Contains(followers, next) {
				followers = append(followers, next)
			}
		}
	}
	return followers, true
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
		if toParent, r.obstacle = plan.parentOptions(n, next); r.obstacle != "" {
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
func (plan *editPlan) parentOptions(n *node, next *candidate) (options []EditOption, obstacle string) {
	options = []EditOption{{"to", []string{string(next.parent)}}}
	var ancestors []string
	for c := next; ; c = plan.parentOf(c) {
		if c.parent == "" || preview.IsStandIn(c.parent) {
			return nil, "the text does not show which resource is its new parent"
		}
		if c != next && !c.parent.IsRoot() {
			ancestors = append(ancestors, string(c.parent))
		}
		if plan.dependsOn(plan.holders[c.parent], n) {
			return nil, "in the state, its new parent " + c.parent.Name() + " still depends on it"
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
