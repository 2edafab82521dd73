package doctor

import (
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/nature"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

var parentMissing = Check{
	ID: checkid.ParentMissing, Severity: Error, Refused: true,
	Summary: "a resource's parent is not in the state",
	Meaning: "The parent's entry was removed, but its children stayed. " +
		"The repair adds a placeholder entry for the parent. " +
		"A URN shows the types of its ancestors but not their names, so the placeholder goes under the only " +
		"resource of the right type, or else under the root. " +
		"The placeholder is a component, so the repair needs review if the parent may have been a custom resource.",
	Effect: refusedEffect + " `pulumi state repair` gives the children new URNs, " +
		"so that the next update deletes and recreates them.",
	Advice: "Put the parent's entry back with `stack-doctor fix`, which changes no URN. " +
		"If the parent was a custom resource, it is better to bring it back with `stack-doctor restore`.",
	run: reportLostParents,
}

// A lostParent is a URN that some parent field names and no entry has.
type lostParent struct {
	urn       snapshot.URN
	firstUser *snapshot.Resource // the first entry that links to it
	parent    snapshot.URN       // the parent of its placeholder, or ""

	// These go into the finding of each child.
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
				Message: fmt.Sprintf("its parent %s is not in the state; %s", lost.urn, lost.detail),
				Advice:  lost.advice, Choices: lost.choices, Fix: lost.fix,
			})
		}
	}
	if len(p.lostParents()) > 1 {
		p.shareOneCause()
	}
}

// findLostParents plans a placeholder for each lost parent, in the order of their children. Each plan sees the
// earlier ones, so that the placeholders form no cycle among themselves.
func (s *scan) findLostParents() map[snapshot.URN]*lostParent {
	lost := map[snapshot.URN]*lostParent{}
	var inOrder []*lostParent
	for _, r := range s.Resources {
		if r.Parent != "" && s.First(r.Parent) == nil && lost[r.Parent] == nil {
			lost[r.Parent] = &lostParent{urn: r.Parent}
			inOrder = append(inOrder, lost[r.Parent])
		}
	}
	if len(lost) == 0 {
		return lost
	}
	family := s.newFamilyTree(lost, inOrder)
	for _, parent := range inOrder {
		family.plan(parent)
	}
	return lost
}

// A familyTree indexes the resources, present and lost, that could be the parent of a placeholder.
type familyTree struct {
	*scan
	lost       map[snapshot.URN]*lostParent
	root       snapshot.URN
	byAncestry map[string][]snapshot.URN // by the ancestry that their children have
	survey     *nature.Survey
	budget     budget
}

func (s *scan) newFamilyTree(lost map[snapshot.URN]*lostParent, inOrder []*lostParent) *familyTree {
	t := &familyTree{scan: s, lost: lost, byAncestry: map[string][]snapshot.URN{}, survey: nature.NewSurvey(s.All)}
	if root := s.Root(); root != nil {
		t.root = root.URN
	}
	for _, r := range s.Resources {
		if s.First(r.URN) == r {
			t.byAncestry[r.URN.ChildAncestry()] = append(t.byAncestry[r.URN.ChildAncestry()], r.URN)
		}
		for _, link := range r.Links {
			if parent := lost[link.URN]; parent != nil && parent.firstUser == nil && link.Kind.Verified() {
				parent.firstUser = r
			}
		}
	}
	for _, parent := range inOrder {
		if !t.isRestorable(parent.urn) {
			continue
		}
		t.byAncestry[parent.urn.ChildAncestry()] = append(t.byAncestry[parent.urn.ChildAncestry()], parent.urn)
		if t.root == "" && parent.urn.IsRoot() {
			t.root = parent.urn
		}
	}
	return t
}

// isRestorable reports whether a URN could be that of one of the program's resources, other than a provider.
func (s *scan) isRestorable(urn snapshot.URN) bool {
	parts := urn.Parts()
	return parts.Type != "" && parts.Stack == s.Stack && !snapshot.IsProviderType(parts.Type)
}

// reviewAdvice says why a placeholder may be the wrong repair, or returns "".
func (t *familyTree) reviewAdvice(urn snapshot.URN) string {
	switch kind := t.survey.Of(urn); {
	case kind == nature.Custom:
		return "The parent was a custom resource. With only a placeholder, " +
			"the next update creates it a second time and may replace its children. " +
			"Bring it back from an older state instead."
	case kind == nature.MaybeCustom:
		return "The parent may have been a custom resource. " +
			"If so, bring it back from an older state: with only a placeholder, " +
			"the next update creates it a second time and may replace its children. " +
			"If the program creates it as a component, use `stack-doctor fix --include-review`."
	case urn.IsRoot() && urn != t.root:
		return "The state has another root already. Decide whether the children belong under that one."
	case t.hasUnreadableURN():
		return unreadableURNAdvice
	}
	return ""
}

// plan fills in the repair of a lost parent, and what its findings say.
func (t *familyTree) plan(lost *lostParent) {
	if !t.isRestorable(lost.urn) {
		lost.detail = "no entry can be made for that URN"
		lost.advice = "The parent's URN is invalid, or belongs to another stack or to a provider. " +
			"Decide which resource is the parent."
		lost.choices = []Choice{restoreChoice(lost.urn)}
		return
	}
	lost.parent, lost.detail = t.chooseParent(lost)
	lost.advice = t.reviewAdvice(lost.urn)
	if lost.advice != "" {
		lost.choices = []Choice{restoreChoice(lost.urn)}
	}
	before := lost.firstUser
	if lost.urn.IsRoot() {
		before = t.Resources[0]
	}
	description := "put back a component entry for " + string(lost.urn)
	lost.fix = newFix(lost.advice == "", description, snapshot.Add(before, lost.placeholder()), snapshot.Sort())
}

// placeholder returns the JSON of a component's entry with the lost URN.
func (lost *lostParent) placeholder() string {
	urn, typ := jsonscan.Quote(string(lost.urn)), jsonscan.Quote(lost.urn.Parts().Type)
	entry := `{"urn":` + urn + `,"custom":false,"type":` + typ
	if lost.parent != "" {
		entry += `,"parent":` + jsonscan.Quote(string(lost.parent))
	}
	return entry + "}"
}

// chooseParent returns the parent for a placeholder, or "", and the reason in words.
func (t *familyTree) chooseParent(lost *lostParent) (parent snapshot.URN, detail string) {
	const goesUnder = "a placeholder for that parent goes under "
	ancestry := lost.urn.Parts().Ancestry
	candidates := t.byAncestry[ancestry]
	switch {
	case lost.urn.IsRoot():
		return "", "that parent is the stack's root"
	case ancestry != "" && len(candidates) == 1 && t.canBeParent(candidates[0], lost):
		only := candidates[0]
		return only, goesUnder + string(only) + ", the only resource of the right type"
	case !t.canBeParent(t.root, lost):
		return "", "a placeholder for that parent goes at the top level, because the state has no usable root"
	case ancestry == "":
		return t.root, goesUnder + "the stack's root"
	}
	return t.root, goesUnder + "the stack's root, because no single resource has the right type"
}

func (t *familyTree) canBeParent(candidate snapshot.URN, lost *lostParent) bool {
	if candidate == "" {
		return false
	}
	// A placeholder that waits for review cannot be the parent of one that does not.
	waitsForReview := t.lost[candidate] != nil && t.reviewAdvice(candidate) != ""
	if waitsForReview && t.reviewAdvice(lost.urn) == "" {
		return false
	}
	return !t.needs(candidate, lost)
}

// needs reports whether a resource links, directly or indirectly, to the lost parent.
// It searches by URN, since a placeholder has no entry yet.
func (t *familyTree) needs(from snapshot.URN, lost *lostParent) bool {
	if r := t.First(from); r != nil && r.Index < lost.firstUser.Index && t.Order().Right() {
		return false
	}
	return reaches(&t.budget, from, t.appendNeeded, func(urn snapshot.URN) bool { return urn == lost.urn })
}

// appendNeeded appends the URNs that the entries or the placeholder of a URN link to.
func (t *familyTree) appendNeeded(needed []snapshot.URN, from snapshot.URN) []snapshot.URN {
	if placeholder := t.lost[from]; placeholder != nil {
		needed = append(needed, placeholder.parent)
	}
	for r := range t.Entries(from) {
		for _, link := range r.Links {
			if link.Kind.Verified() {
				needed = append(needed, link.URN)
			}
		}
	}
	return needed
}
