package explain

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
)

// findDoubts marks the pairs that are only likely. No edit of the state is advised for those.
func (p *pairing) findDoubts() {
	objects := newNameIndex()
	for _, old := range slices.Backward(p.candidates) {
		if !old.isNew() && !old.isSingle() {
			for _, name := range slices.Concat(old.generated, autoname.NamesOf(old.entry)) {
				objects.add(name, old)
			}
		}
	}
	for _, old := range p.pairs {
		old.doubt = p.doubtAbout(old, objects)
	}
}

// doubtAbout judges a pair, after those that it rests on. objects has the IDs and names of the paired deletes.
func (p *pairing) doubtAbout(old *candidate, objects nameIndex) string {
	const restsOnAnother = "that rests on another rename, which is not certain"
	hasDoubt := func(c *candidate) bool { return c.doubt != "" }
	switch {
	case old == p.root:
		return p.doubtAboutProject()
	case p.keepsParent(old) && hasDoubt(p.parentOf(old)):
		return restsOnAnother
	case !p.Form.HasValues():
		return "the text does not show their inputs"
	case !p.byInputs[old] || old.isComponent: // a component has no object that could be mistaken
		return ""
	case p.providerToken(old) != p.providerToken(old.partner) && !p.haveEqualSettings(old, old.partner):
		return "they have different providers, so the new one may be meant for another account, region or cluster"
	}
	for _, in := range old.inputs {
		if slices.ContainsFunc(in.named, hasDoubt) {
			return restsOnAnother
		}
		if !p.accountsForUnknowns(old, in, objects) {
			return "the preview does not know one of the new inputs, and does not show where it comes from"
		}
	}
	return ""
}

// doubtAboutProject tells a renamed project from a stack that was given the state of another project by mistake.
func (p *pairing) doubtAboutProject() string {
	if preview.IsStandIn(p.root.URN) {
		return "the text does not show the URNs"
	}
	kept, lost := 0, 0
	for _, c := range p.candidates {
		switch {
		case c.isNew() || c == p.root:
		case !c.isSingle() && !p.byInputs[c]:
			kept++
		default:
			lost++
		}
	}
	if lost > kept {
		return "the program lacks most of the state's resources"
	}
	return ""
}

// accountsForUnknowns reports whether each unknown part of a new input stands for what the old value had there:
// the input comes from the same resources as before, or the old value names a resource that is paired.
func (p *pairing) accountsForUnknowns(old *candidate, was input, objects nameIndex) bool {
	is := old.partner.input(was.key)
	sources := p.candidatesAmong(was.sources)
	hasPairedSources := sources != nil && !slices.ContainsFunc(sources, (*candidate).isSingle)
	if !is.value.HoldsUnknown() || hasPairedSources || p.showsSources() && was.sources != nil {
		return true
	}
	return !slices.ContainsFunc(property.Compare(nil, was.value, is.value), func(d property.Difference) bool {
		for range objects.mentions(d.Old.Raw) {
			return false
		}
		return d.New.IsUnknown()
	})
}

// haveEqualSettings reports whether the providers of two candidates are known to be set up alike.
func (p *pairing) haveEqualSettings(old, next *candidate) bool {
	was, is := p.providerEntry(old), p.providerEntry(next)
	return was != nil && is != nil && p.settings.Equal(was, is)
}

// providerEntry returns the provider of a candidate, or nil if neither the preview nor the state has it.
func (p *pairing) providerEntry(c *candidate) *snapshot.Resource {
	urn, _, _ := snapshot.SplitReference(c.entry.Provider)
	if step := p.Step(urn); step != nil && c.isNew() {
		return step.New
	}
	if p.state != nil {
		return p.state.Provider(c.entry.Provider)
	}
	if step := p.Step(urn); step != nil {
		return step.Old
	}
	return nil
}
