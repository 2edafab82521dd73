package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A doubtfulDelete is what a removal holds if the resource may only have been renamed.
type doubtfulDelete struct {
	candidates string // the creates that it may have become, in words
	reason     string // why none is its partner, as a clause
}

// followsDeleted reports whether a resource that is not renamed may be put down to the delete of another, such as its
// parent. It may not if it would be deleted even though the other were kept, or if it may have been renamed itself.
func (t *tracer) followsDeleted(step, other *preview.Step) bool {
	if t.pairing.mayBeAnotherProject() {
		return true
	}
	found, _ := t.successors().of(t.pairing.byURN[step.URN])
	return t.renames[other] == nil && found == nil
}

// mostCandidates bounds the creates that one removal names.
const mostCandidates = 5

// nameCandidates tells, with each removal that may be a rename, which creates it may have become.
func (t *tracer) nameCandidates() {
	for _, cause := range t.removals {
		old := t.pairing.byURN[cause.URN]
		found, areNamesakes := t.successors().of(old)
		if found == nil {
			continue
		}
		d := &doubtfulDelete{someNames(found), t.whyNoPair(old, found)}
		cause.doubtful, cause.generalMessage = d, ""
		cause.Message = "this URN is not in the program, but the resource may have been renamed or moved. " +
			"The preview creates " + d.candidates + ". The match is not certain, because " + d.reason
		if old.entry.RetainOnDelete {
			cause.Message += ". The resource has retainOnDelete, so its object stays in the cloud"
		}
		if !t.Form.HasValues() {
			cause.Verdict = Uncertain
		}
		const useAlias = "If the resource was renamed or moved, give the new one "
		if !areNamesakes || preview.IsStandIn(old.URN) {
			cause.Advice = useAlias + "an alias of the old URN. " + cause.Advice
			continue
		}
		// A move is the likeliest, and a command that retains the object would abandon it.
		cause.Commands = nil
		cause.Advice = fmt.Sprintf("%sthe option aliases: [%q].%s Then run explain again, to see whether its other "+
			"changes replace it.", useAlias, old.URN, oneStackOnly)
	}
}

func someNames(candidates []*candidate) string {
	names := make([]string, min(len(candidates), mostCandidates))
	for i := range names {
		names[i] = nameOf(candidates[i].URN)
	}
	if more := len(candidates) - len(names); more > 0 {
		return strings.Join(names, ", ") + " and " + words.Count(more, "other")
	}
	return strings.Join(names, ", ")
}

func (t *tracer) whyNoPair(old *candidate, found []*candidate) string {
	if !t.Form.HasValues() {
		return "the text does not show their inputs"
	}
	changed := t.pairing.changedInputs(old, found[0])
	switch {
	case changed == nil:
		return "more than one pair of resources fits"
	case len(found) == 1:
		return "the two differ in " + t.pathWords(changed)
	}
	return "the first of them differs in " + t.pathWords(changed)
}

// A successorIndex finds the creates without a partner that a delete may have become.
type successorIndex struct {
	byKind map[string][]*candidate
	byName map[[2]string][]*candidate // by kind, and by the logical name with and without the parent's
	// retyped is by package and logical name.
	retyped map[[2]string][]*candidate
}

func (p *pairing) indexSuccessors() successorIndex {
	x := successorIndex{map[string][]*candidate{}, map[[2]string][]*candidate{}, map[[2]string][]*candidate{}}
	for _, c := range p.singles() {
		if !c.isNew() {
			continue
		}
		x.byKind[c.kind] = append(x.byKind[c.kind], c)
		for _, name := range slices.Compact([]string{c.URN.Name(), c.ownName}) {
			x.byName[[2]string{c.kind, name}] = append(x.byName[[2]string{c.kind, name}], c)
		}
		key := [2]string{c.entry.Package(), c.URN.Name()}
		x.retyped[key] = append(x.retyped[key], c)
	}
	return x
}

// of returns the creates of the same kind with a like name, or else one that may have a new type, or else all of
// that kind. old may be nil.
func (x successorIndex) of(old *candidate) (found []*candidate, areNamesakes bool) {
	if old == nil {
		return nil, false
	}
	for _, name := range []string{old.URN.Name(), old.ownName} {
		if found := x.byName[[2]string{old.kind, name}]; found != nil {
			return found, true
		}
	}
	retyped := x.retyped[[2]string{old.entry.Package(), old.URN.Name()}]
	if len(retyped) == 1 && mayBeRetyped(old, retyped[0]) {
		return retyped, true
	}
	return x.byKind[old.kind], false
}
