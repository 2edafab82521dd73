package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

// This file pairs resources by their place in the tree of parents.

// rootOf returns the URN of the root of a URN's stack.
func rootOf(urn snapshot.URN) snapshot.URN {
	parts := urn.Parts()
	parts.Ancestry, parts.Type, parts.Name = "", snapshot.RootType, parts.Project+"-"+parts.Stack
	return parts.URN()
}

// findParents gives each candidate its parent and its children.
func (p *pairing) findParents() {
	before, after := p.possibleParents()
	for _, c := range p.candidates {
		ancestry := c.URN.Parts().Ancestry
		switch {
		case c.entry.Parent != "" || c.URN.IsRoot() || preview.IsStandIn(c.URN):
			c.parent = c.entry.Parent
		case ancestry == "":
			c.parent = rootOf(c.URN)
		case c.isNew():
			// Any parent of the right types gives the right URN, and the next update records the true one.
			c.parent = cmp.Or(after.namedIn(c.URN), after.first[ancestry])
		case before.count[ancestry] == 1:
			c.parent = before.first[ancestry]
		default:
			c.parent = before.namedIn(c.URN)
		}
		if parent := p.parentOf(c); parent != nil {
			parent.children = append(parent.children, c)
		}
	}
}

// parentOf returns the candidate's parent if that is deleted with it, or created with it.
func (p *pairing) parentOf(c *candidate) *candidate {
	parent := p.byURN[c.parent]
	if parent == nil || parent.isNew() != c.isNew() {
		return nil
	}
	// The parent's URN must show in the child's, which also keeps a damaged preview from making a cycle.
	isAbove := parent.URN.ChildAncestry() == c.URN.Parts().Ancestry && !c.URN.IsRoot()
	if !isAbove {
		return nil
	}
	return parent
}

// A parentIndex finds the resources that have a type and an ancestry, for a text, whose URNs show no more of a parent.
type parentIndex struct {
	first map[string]snapshot.URN // by the ancestry that their children have
	count map[string]int
	named map[[2]string]snapshot.URN // by that and their name
}

func newParentIndex() parentIndex {
	return parentIndex{map[string]snapshot.URN{}, map[string]int{}, map[[2]string]snapshot.URN{}}
}

func (x parentIndex) add(urn snapshot.URN) {
	ancestry := urn.ChildAncestry()
	x.first[ancestry] = cmp.Or(x.first[ancestry], urn)
	x.count[ancestry]++
	x.named[[2]string{ancestry, strings.Join(wordsOfName(urn.Name()), "-")}] = urn
}

// namedIn returns the possible parent whose name begins the child's, or "".
func (x parentIndex) namedIn(child snapshot.URN) snapshot.URN {
	parts := child.Parts()
	for words := wordsOfName(parts.Name); len(words) > 0; words = words[:len(words)-1] {
		if urn := x.named[[2]string{parts.Ancestry, strings.Join(words, "-")}]; urn != "" {
			return urn
		}
	}
	return ""
}

// possibleParents indexes the resources that are deleted, and those that the program has.
func (p *pairing) possibleParents() (before, after parentIndex) {
	before, after = newParentIndex(), newParentIndex()
	if !p.Form.IsText() {
		return before, after
	}
	for _, step := range p.Steps {
		if step.Action == preview.Delete {
			before.add(step.URN)
		} else {
			after.add(step.URN)
		}
	}
	if p.state != nil {
		for _, r := range p.state.Resources {
			if !r.Delete && p.Step(r.URN) == nil {
				after.add(r.URN)
			}
		}
	}
	return before, after
}

// pairProject pairs the two roots that a renamed project has, and the resources whose URNs differ in nothing else.
func (p *pairing) pairProject() {
	roots := slices.DeleteFunc(p.singles(), func(c *candidate) bool { return !c.URN.IsRoot() })
	old, next, ok := asPair(roots)
	if !ok {
		return
	}
	p.root = old
	p.link(old, next)
	withinStack := func(c *candidate) string {
		parts := c.URN.Parts()
		if !p.Form.HasValues() { // nor does it show the ancestry of a create
			parts.Ancestry = ""
		}
		return parts.Ancestry + "\x00" + c.kind + "\x00" + parts.Name
	}
	for _, group := range groupBy(p.singles(), withinStack) {
		if old, next, ok := asPair(group); ok {
			p.link(old, next)
		}
	}
}

// pairChildren pairs the children that keep their name and type under a new pair. Whatever their inputs, an alias of
// the parent makes them one resource for Pulumi, and so does an edit of the parent's URN.
func (p *pairing) pairChildren(old, next *candidate) {
	for _, child := range old.children {
		parts, under := child.URN.Parts(), next.URN.Parts()
		parts.Stack, parts.Project, parts.Ancestry = under.Stack, under.Project, next.URN.ChildAncestry()
		heir := p.byURN[parts.URN()]
		if heir != nil && heir.isNew() && heir.isSingle() && child.isSingle() && heir.parent == next.URN {
			p.link(child, heir)
		}
	}
}

// pairComponents pairs two components if the paired children of each all belong to the other.
// Pulumi deletes children before their parents, so one pass reaches up through nested components.
func (p *pairing) pairComponents() {
	counterparts := map[*candidate]*candidate{}
	for _, c := range p.candidates {
		if c.isNew() || !c.isSingle() || !c.isComponent {
			continue
		}
		next := p.counterpartOf(c)
		if next == nil || !next.isSingle() || !next.isComponent || next.URN.IsRoot() {
			continue
		}
		if _, known := counterparts[next]; !known {
			counterparts[next] = p.counterpartOf(next)
		}
		if counterparts[next] == c {
			p.link(c, next)
		}
	}
}

// counterpartOf returns the one parent that the partners of a candidate's children have, or nil.
func (p *pairing) counterpartOf(c *candidate) *candidate {
	var found *candidate
	for _, child := range c.children {
		if child.isSingle() {
			continue
		}
		parent := p.parentOf(child.partner)
		if parent == nil || found != nil && found != parent {
			return nil
		}
		found = parent
	}
	return found
}

// keepsParent reports whether a paired delete stays under a parent that is itself renamed.
func (p *pairing) keepsParent(old *candidate) bool {
	parent := p.parentOf(old)
	return parent != nil && !parent.isSingle() && parent.partner.URN == old.partner.parent
}
