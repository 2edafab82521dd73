package doctor

import (
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

var parentMissing = Check{
	ID: checkid.ParentMissing, Severity: Error, Refused: true,
	Summary: "a resource's parent is not in the state",
	Meaning: "The parent's entry was removed while its children stayed. A URN holds the types of its ancestors but not their names, " +
		"so the entry that is put back goes under the only resource of the right type, or else under the root. " +
		"That entry is a component's, so the repair needs review wherever the type may be a custom resource's.",
	Effect: refusedEffect + " `pulumi state repair` gives the children new URNs, so that the next update deletes and recreates them.",
	Advice: "Put the entry back with `stack-doctor fix`: no URN changes. A parent that was a custom resource is better brought back with `stack-doctor restore`.",
	run:    reportLostParents,
}

// A lostParent is a URN that some parent field names and no entry has.
type lostParent struct {
	urn    snapshot.URN
	before *snapshot.Resource // the first entry that links to it
	parent snapshot.URN       // its own

	detail  string
	advice  string
	choices []Choice
	fix     *Fix
}

func reportLostParents(p *pass) {
	for _, r := range p.Resources {
		if lost := p.lostParents()[r.Parent]; lost != nil {
			p.report(at(r, "parent"), Finding{
				Cause:   "the parent " + string(lost.urn) + " is not in the state",
				Message: fmt.Sprintf("parent names %s, which is not in the state; %s", lost.urn, lost.detail),
				Advice:  lost.advice, Choices: lost.choices, Fix: lost.fix,
			})
		}
	}
}

func (e *evidence) findLostParents() map[snapshot.URN]*lostParent {
	lost := map[snapshot.URN]*lostParent{}
	var inOrder []*lostParent
	for _, r := range e.Resources {
		if r.Parent != "" && e.First(r.Parent) == nil && lost[r.Parent] == nil {
			lost[r.Parent] = &lostParent{urn: r.Parent}
			inOrder = append(inOrder, lost[r.Parent])
		}
	}
	if len(lost) == 0 {
		return lost
	}
	family := e.newFamilyTree(lost, inOrder)
	for _, parent := range inOrder {
		family.plan(parent)
	}
	return lost
}

// A familyTree is what the state shows of who could be whose parent.
type familyTree struct {
	*evidence
	lost       map[snapshot.URN]*lostParent
	root       snapshot.URN
	byAncestry map[string][]snapshot.URN // by the ancestry that their children have
	census     *census
}

func (e *evidence) newFamilyTree(lost map[snapshot.URN]*lostParent, inOrder []*lostParent) *familyTree {
	t := &familyTree{evidence: e, lost: lost, byAncestry: map[string][]snapshot.URN{}, census: e.takeCensus()}
	if root := e.Root(); root != nil {
		t.root = root.URN
	}
	for _, r := range e.Resources {
		if e.First(r.URN) == r {
			t.byAncestry[r.URN.ChildAncestry()] = append(t.byAncestry[r.URN.ChildAncestry()], r.URN)
		}
		for _, link := range r.Links {
			if parent := lost[link.URN]; parent != nil && parent.before == nil && link.Kind.Verified() {
				parent.before = r
			}
		}
	}
	for _, parent := range inOrder {
		if !t.restorable(parent.urn) {
			continue
		}
		t.byAncestry[parent.urn.ChildAncestry()] = append(t.byAncestry[parent.urn.ChildAncestry()], parent.urn)
		if t.root == "" && parent.urn.IsRoot() {
			t.root = parent.urn
		}
	}
	return t
}

// restorable reports whether a URN could be that of one of the program's resources, other than a provider.
func (e *evidence) restorable(urn snapshot.URN) bool {
	parts := urn.Parts()
	return parts.Type != "" && parts.Stack == e.Stack && !snapshot.IsProviderType(parts.Type)
}

// doubt says why a component entry may be the wrong thing to put back, or returns "".
func (t *familyTree) doubt(urn snapshot.URN) string {
	switch nature := t.census.natureOf(urn); {
	case nature == custom:
		return "It was a custom resource. With only a placeholder, the next update creates it a second time " +
			"and may replace its children. Bring it back from an older state instead."
	case nature == maybeCustom:
		return "It may have been a custom resource. Then, with only a placeholder, the next update creates it a second " +
			"time and may replace its children, so bring it back from an older state instead. " +
			"If the program makes it as a component, use `stack-doctor fix --include-review`."
	case urn.IsRoot() && urn != t.root:
		return "The state has another root already. Decide whether the children belong under that one."
	case t.unreadableURN():
		return unreadableURNAdvice
	}
	return ""
}

func (t *familyTree) plan(lost *lostParent) {
	if !t.restorable(lost.urn) {
		lost.detail = "no entry can be made for that URN"
		lost.advice = "The URN is invalid, of another stack or of a provider. Decide which resource is the parent."
		lost.choices = []Choice{restoreChoice(lost.urn)}
		return
	}
	parts := lost.urn.Parts()
	candidates := t.byAncestry[parts.Ancestry]
	// A placeholder that waits for review cannot be the parent of one that does not.
	usable := func(urn snapshot.URN) bool {
		return urn != "" && (t.lost[urn] == nil || t.doubt(urn) == "" || t.doubt(lost.urn) != "") && !t.needs(urn, lost)
	}
	switch {
	case lost.urn.IsRoot():
		lost.detail = "it is the stack's root"
	case parts.Ancestry != "" && len(candidates) == 1 && usable(candidates[0]):
		lost.parent, lost.detail = candidates[0], "its own parent is taken to be "+string(candidates[0])+", the only resource of the right type"
	case !usable(t.root):
		lost.detail = "it gets no parent of its own, as the state has no usable root"
	case parts.Ancestry == "":
		lost.parent, lost.detail = t.root, "its own parent is the root"
	default:
		lost.parent, lost.detail = t.root, "its own parent is taken to be the root, as no single resource has the right type"
	}
	if lost.advice = t.doubt(lost.urn); lost.advice != "" {
		lost.choices = []Choice{restoreChoice(lost.urn)}
	}
	entry := `{"urn":` + jsonscan.Quote(string(lost.urn)) + `,"custom":false,"type":` + jsonscan.Quote(parts.Type)
	if lost.parent != "" {
		entry += `,"parent":` + jsonscan.Quote(string(lost.parent))
	}
	before := lost.before
	if lost.urn.IsRoot() {
		before = t.Resources[0]
	}
	lost.fix = newFix(lost.advice == "", "put back a component entry for "+string(lost.urn), snapshot.Add(before, entry+"}"), snapshot.Sort())
}

// needs reports whether a resource links, at any remove, to the lost parent, and so cannot be its parent.
func (t *familyTree) needs(from snapshot.URN, lost *lostParent) bool {
	if r := t.First(from); r != nil && r.Index < lost.before.Index && t.Order().Right() {
		return false
	}
	seen := map[snapshot.URN]bool{from: true}
	for queue := []snapshot.URN{from}; len(queue) > 0; queue = queue[1:] {
		visit := func(next snapshot.URN) {
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
		if placeholder := t.lost[queue[0]]; placeholder != nil {
			visit(placeholder.parent)
		}
		for r := range t.Entries(queue[0]) {
			for _, link := range r.Links {
				if link.Kind.Verified() {
					visit(link.URN)
				}
			}
		}
	}
	return seen[lost.urn]
}
