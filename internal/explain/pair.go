package explain

import (
	"slices"
	"strconv"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/provider/nature"
)

// A refactor shows in a preview as deletes and creates. Pairing finds those that are one resource under two URNs.
// A delete and a create are a pair if no other fits as well, and they
//
//   - differ only in the project, or in a parent that is itself paired (pair_family.go);
//   - keep a name that the program gives to the object (pair_object.go);
//   - have equal inputs, but for the generated names of resources that are paired (pair_inputs.go), where the logical
//     names decide among several (pair_names.go); or
//   - are components, and the children of one are paired with the children of the other (pair_family.go).
//
// Each pair may prove others, so the rules run until none adds a pair. They look steps up by keys, and never compare
// all deletes with all creates.

// A candidate is a delete or a create that may be half of a pair.
type candidate struct {
	*preview.Step
	// shown has the inputs to compare. entry is the state's entry, if there is one, and otherwise the same.
	shown, entry *snapshot.Resource
	position     int    // among the steps
	kind         string // the same for types that name one kind of object
	isComponent  bool
	parent       snapshot.URN // empty if it is not known
	children     []*candidate
	inputs       []input
	nameInput    *input   // once objectName has found it
	generated    []string // the names that its provider made up
	// wholeName is the words of the logical name, with "-" between them. ownName lacks the parent's name in front,
	// which is how components name their children.
	wholeName, ownName string

	partner *candidate
	// doubt says, as a clause, why a pair is only likely. It is empty for one that is certain.
	doubt string
}

func (c *candidate) isNew() bool    { return c.Action == preview.Create }
func (c *candidate) isSingle() bool { return c.partner == nil }

// A pairing holds the candidates of one preview.
type pairing struct {
	settings identity.Settings
	*preview.Preview
	state *snapshot.Snapshot // may be nil

	candidates []*candidate
	byURN      map[snapshot.URN]*candidate
	// pairs has the delete of each pair, in the order in which they were found.
	pairs []*candidate
	// byInputs holds the deletes that were paired for their inputs.
	byInputs map[*candidate]bool
	// oldNames and newNames find the candidate that a value refers to.
	oldNames, newNames nameIndex
	namesakes          map[namesakeKey]int // of the single candidates
	// root is the delete of the stack's root, if the project or the stack has a new name.
	root *candidate
}

// pairRenames pairs the steps of a preview. stored returns the fullest entry that is known for a delete.
func pairRenames(
	run *preview.Preview, state *snapshot.Snapshot, stored func(*preview.Step) *snapshot.Resource,
) *pairing {
	p := &pairing{
		Preview: run, state: state,
		byURN: map[snapshot.URN]*candidate{}, byInputs: map[*candidate]bool{}, namesakes: map[namesakeKey]int{},
	}
	if !anyHas(run.Steps, preview.Delete) || !anyHas(run.Steps, preview.Create) {
		return p
	}
	p.collect(stored)
	p.findParents()
	p.readInputs()
	for _, c := range p.candidates {
		c.readName()
		p.countNamesakes(c, 1)
	}
	p.pairProject()
	p.repeat(certainRules)
	p.repeat([]rule{{followsNames: true, allowsUnknowns: true, anyProvider: true}})
	p.findDoubts()
	return p
}

// repeat applies every way of pairing until none adds a pair.
func (p *pairing) repeat(rules []rule) {
	for found := -1; found < len(p.pairs); {
		found = len(p.pairs)
		p.pairFixedNames()
		for _, r := range rules {
			p.pairByInputs(r)
		}
		p.pairComponents()
	}
}

func (p *pairing) collect(stored func(*preview.Step) *snapshot.Resource) {
	kinds := map[string]string{}
	for i, step := range p.Steps {
		isCandidate := createsNewURN(step) || step.Action == preview.Delete && !step.Refreshed
		if !isCandidate || step.Resource().IsDefaultProvider() {
			continue
		}
		c := &candidate{Step: step, shown: step.Resource(), entry: step.Resource(), position: i}
		if !c.isNew() {
			c.entry = stored(step)
		}
		if c.shown.Inputs.IsEmpty() { // a text may leave out what it deletes
			c.shown = c.entry
		}
		typ := step.URN.Parts().Type
		if kinds[typ] == "" {
			kinds[typ] = identity.Kind(typ)
		}
		c.kind, c.isComponent = kinds[typ], !c.entry.Custom
		p.candidates = append(p.candidates, c)
		p.byURN[step.URN] = c
	}
	if p.Form.IsText() {
		p.inferComponents()
	}
}

// createsNewURN leaves out a resource that is made again because its object is gone.
func createsNewURN(step *preview.Step) bool {
	return step.Action == preview.Create && !step.Recreated
}

// inferComponents makes up for a text, which does not say whether a resource is custom.
func (p *pairing) inferComponents() {
	var known []*snapshot.Resource
	if p.state != nil {
		known = slices.Clone(p.state.All)
	}
	for _, step := range p.Steps {
		if step.Old != nil && step.Old.ID != "" {
			known = append(known, step.Old)
		}
	}
	survey := nature.NewSurvey(known)
	for _, c := range p.candidates {
		if isFromState := c.entry != c.Resource(); !isFromState {
			hasObject := c.entry.ID != "" || c.entry.Provider != "" || c.entry.IsProvider()
			c.isComponent = !hasObject && survey.Of(c.URN) <= nature.LikelyComponent
		}
	}
}

// singles returns the candidates that have no partner yet.
func (p *pairing) singles() []*candidate { return onlySingles(p.candidates) }

func onlySingles(candidates []*candidate) []*candidate {
	return slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return !c.isSingle() })
}

// link makes a pair of a delete and a create, and of the children that only follow them.
func (p *pairing) link(old, next *candidate) {
	old.partner, next.partner = next, old
	p.pairs = append(p.pairs, old)
	p.countNamesakes(old, -1)
	p.countNamesakes(next, -1)
	p.pairChildren(old, next)
}

// token returns a text for a resource that is the same for both halves of a pair.
func (p *pairing) token(urn snapshot.URN) string {
	c := p.byURN[urn]
	if c == nil || c.isSingle() {
		return string(urn)
	}
	return "pair " + strconv.Itoa(min(c.position, c.partner.position))
}

// steps maps each step of a pair to the other.
func (p *pairing) steps() map[*preview.Step]*preview.Step {
	steps := make(map[*preview.Step]*preview.Step, 2*len(p.pairs))
	for _, old := range p.pairs {
		steps[old.Step], steps[old.partner.Step] = old.partner.Step, old.Step
	}
	return steps
}

// groupBy puts together the candidates with one key, in the order of the first of each group.
func groupBy(candidates []*candidate, keyOf func(*candidate) string) [][]*candidate {
	var groups [][]*candidate
	index := map[string]int{}
	for _, c := range candidates {
		key := keyOf(c)
		i, seen := index[key]
		if !seen {
			i, index[key] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], c)
	}
	return groups
}

// asPair returns the delete and the create of a group that has one of each, both single, and nothing else.
// In a larger group any match would be a guess.
func asPair(group []*candidate) (old, next *candidate, ok bool) {
	if len(group) != 2 || group[0].isNew() == group[1].isNew() || !group[0].isSingle() || !group[1].isSingle() {
		return nil, nil, false
	}
	if group[0].isNew() {
		return group[1], group[0], true
	}
	return group[0], group[1], true
}
