package explain

import (
	"slices"
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
)

// This file pairs resources by their inputs. Each candidate gets a signature, which is equal for those that are alike.
// The signature of one that refers to other candidates waits until those are paired, so a chain of references is
// followed in one pass, however long it is.

// A rule says which differences between a delete and a create do not count.
type rule struct {
	followsNames   bool // the generated names of resources that are paired
	allowsUnknowns bool // a value that the preview does not know
	anyType        bool // the type, where the package and the logical name stay
	anyProvider    bool
}

// certainRules go from the strictest to the loosest.
var certainRules = []rule{
	{},
	{followsNames: true},
	{followsNames: true, allowsUnknowns: true},
	{followsNames: true, allowsUnknowns: true, anyType: true},
}

// A matcher applies one rule.
type matcher struct {
	*pairing
	rule
	// open holds the inputs, by class and key, that are unknown in some create. Their values cannot be in a signature.
	open map[[2]string]bool
}

func (p *pairing) pairByInputs(r rule) {
	singles := p.singles()
	m := matcher{p, r, map[[2]string]bool{}}
	for _, c := range singles {
		for _, in := range c.inputs {
			if r.allowsUnknowns && c.isNew() && in.isOpen() {
				m.open[[2]string{m.classOf(c), in.key}] = true
			}
		}
	}
	q := queue{waitsFor: map[*candidate]int{}, waiting: map[*candidate][]*candidate{}}
	for _, c := range singles {
		q.add(c, m.needs(c))
	}
	for len(q.ready) > 0 {
		found := len(p.pairs)
		for _, group := range groupBy(q.take(), m.signature) {
			p.pairByNames(group, m.try)
		}
		for _, old := range p.pairs[found:] {
			q.release(old)
			q.release(old.partner)
		}
	}
}

// A queue holds candidates back until those that they refer to are paired.
type queue struct {
	ready    []*candidate
	waitsFor map[*candidate]int
	waiting  map[*candidate][]*candidate // by what they wait for
}

func (q *queue) add(c *candidate, needs []*candidate) {
	q.waitsFor[c] = len(needs)
	for _, other := range needs {
		q.waiting[other] = append(q.waiting[other], c)
	}
	if len(needs) == 0 {
		q.ready = append(q.ready, c)
	}
}

func (q *queue) release(paired *candidate) {
	for _, c := range q.waiting[paired] {
		q.waitsFor[c]--
		if q.waitsFor[c] == 0 {
			q.ready = append(q.ready, c)
		}
	}
}

func (q *queue) take() []*candidate {
	ready := onlySingles(q.ready)
	q.ready = nil
	return ready
}

// classOf returns what two candidates must have in common, beside their inputs.
func (m matcher) classOf(c *candidate) string {
	if m.anyType {
		return c.entry.Package() + "\x00" + c.URN.Name()
	}
	return c.kind
}

func (m matcher) isOpen(class string, in input) bool { return m.open[[2]string{class, in.key}] }

// needs returns the single candidates that show in a candidate's signature.
func (m matcher) needs(c *candidate) []*candidate {
	var needs []*candidate
	class := m.classOf(c)
	for _, in := range c.inputs {
		switch isOpen := m.isOpen(class, in); {
		case isOpen && m.showsSources():
			needs = append(needs, m.candidatesAmong(in.sources)...)
		case !isOpen && m.followsNames:
			needs = append(needs, in.named...)
		}
	}
	if provider := m.byURN[m.providerOf(c)]; provider != nil && !m.anyProvider {
		needs = append(needs, provider)
	}
	return onlySingles(needs)
}

func (p *pairing) candidatesAmong(urns []snapshot.URN) []*candidate {
	var found []*candidate
	for _, urn := range urns {
		if c := p.byURN[urn]; c != nil {
			found = append(found, c)
		}
	}
	return found
}

func (m matcher) signature(c *candidate) string {
	class := m.classOf(c)
	parts := []string{class}
	if !m.Form.IsText() {
		parts = append(parts, strconv.FormatBool(c.isComponent))
	}
	if !m.anyProvider {
		parts = append(parts, m.providerToken(c))
	}
	for _, in := range c.inputs {
		text := in.text
		switch {
		case m.isOpen(class, in):
			text = m.sourceTokens(in)
		case m.followsNames:
			text = m.withTokens(c, text)
		}
		parts = append(parts, in.key, text)
	}
	return strings.Join(parts, "\x00")
}

// sourceTokens stands for a value that may be unknown: it says where the value comes from, if the preview does.
func (p *pairing) sourceTokens(in input) string {
	if !p.showsSources() {
		return ""
	}
	tokens := make([]string, len(in.sources))
	for i, urn := range in.sources {
		tokens[i] = p.token(urn)
	}
	slices.Sort(tokens)
	return strings.Join(slices.Compact(tokens), "\x00")
}

// try pairs two candidates with one signature, unless they differ in what the signature leaves out.
func (m matcher) try(old, next *candidate) {
	if old.URN.IsRoot() || !mayBeRetyped(old, next) || m.allowsUnknowns && m.changedInputs(old, next) != nil {
		return
	}
	m.byInputs[old] = true
	m.link(old, next)
}

// mayBeRetyped reports whether two resources may be one, going by their types.
func mayBeRetyped(old, next *candidate) bool {
	if old.kind == next.kind {
		return true
	}
	was, is := old.URN.Parts().Type, next.URN.Parts().Type
	_, knowsOld := catalog.Lookup(was)
	_, knowsNew := catalog.Lookup(is)
	areKnownToDiffer := knowsOld && knowsNew && withoutVersion(old.kind) != withoutVersion(next.kind) ||
		autoname.IsKubernetesObject(old.entry)
	if areKnownToDiffer || old.entry.IsProvider() != next.entry.IsProvider() {
		return false
	}
	// Having no inputs proves little, so then the types must look like versions of one, as Bucket and BucketV2 do.
	was, is = autoname.LastSegment(was), autoname.LastSegment(is)
	return len(old.inputs) > 0 || strings.HasPrefix(was, is) || strings.HasPrefix(is, was)
}

// withoutVersion cuts an ending such as v2 off a kind.
func withoutVersion(kind string) string {
	if rest := strings.TrimRight(kind, "0123456789"); rest != kind {
		return strings.TrimSuffix(rest, "v")
	}
	return kind
}
