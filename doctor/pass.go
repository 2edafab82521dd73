package doctor

import (
	"cmp"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/parallel"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
)

// A pass is one check's run over a state.
type pass struct {
	*scan
	check    *Check
	keep     func(Finding) bool // may be nil
	findings []*Finding
	budget   budget
	settings identity.Settings
	counted  []bool // scratch space for countDependents, by index
}

// A place is where a finding is. The zero offset stands for wherever the path leads.
type place struct {
	resource *snapshot.Resource // nil outside any resource
	path     property.Path
	offset   int
}

func at(r *snapshot.Resource, keys ...string) place {
	return place{resource: r, path: property.Keys(keys...)}
}

func atLink(r *snapshot.Resource, link *snapshot.Link) place {
	return place{r, link.Path(), int(link.Offset)}
}

func atValue(r *snapshot.Resource, found snapshot.Place) place {
	return place{r, found.Path, found.Value.Offset}
}

// report records a finding. The fields that f leaves empty come from the check.
func (p *pass) report(where place, f Finding) {
	f.Check, f.Path = p.check.ID, where.path.String()
	f.Severity = cmp.Or(f.Severity, p.check.Severity)
	f.Cause = cmp.Or(f.Cause, p.check.Summary)
	f.Effect = cmp.Or(f.Effect, p.check.Effect)
	f.Advice = cmp.Or(f.Advice, p.check.Advice)
	if r := where.resource; r != nil {
		f.URN = string(r.URN)
		// A value that is missing is reported at what should hold it.
		for end := len(where.path); where.offset == 0 && end >= 0; end-- {
			where.offset = r.At(where.path[:end]).Offset
		}
	}
	f.Line, f.Column = p.Line(where.offset), p.Column(where.offset)
	if f.Fix != nil && !p.isEditable(f.Fix) {
		f.Fix = nil
		f.Advice = "Remove the duplicate key first (see key-duplicate). Until then, this cannot be repaired."
	}
	p.record(f)
}

func (p *pass) record(f Finding) {
	if p.keep == nil || p.keep(f) {
		p.findings = append(p.findings, new(f))
	}
}

// reportEach calls report for each item, on all processors if they are many. The findings keep the list's order.
func reportEach[Item any](p *pass, list []Item, report func(*pass, Item)) {
	// Rounds bound the findings that wait for keep. Each part has scratch space as large as the state, so they are few.
	const perRound, partsPerRound, smallestPart = 40_000, 16, 250
	reportPart := func(part []Item) []*Finding {
		own := &pass{scan: p.scan, check: p.check}
		for _, item := range part {
			report(own, item)
		}
		return own.findings
	}
	for round := range slices.Chunk(list, perRound) {
		parts := parallel.Parts(round, max(smallestPart, len(round)/partsPerRound), reportPart)
		for _, f := range slices.Concat(parts...) {
			p.record(*f)
		}
	}
}

// shareOneCause gives the findings so far the check's own headline, so that a report has their advice only once.
func (p *pass) shareOneCause() {
	for _, f := range p.findings {
		f.Cause = p.check.Summary
	}
}

// isEditable reports whether a fix stays clear of duplicate keys, where it could edit the copy that Pulumi ignores.
func (p *pass) isEditable(fix *Fix) bool {
	isAmbiguous := func(edit snapshot.Edit) bool { return edit.Resource() != nil && edit.Resource().IsAmbiguous() }
	return !p.IsAmbiguous() && !slices.ContainsFunc(snapshot.EditsOf(fix), isAmbiguous)
}

func newFix(safe bool, description string, edits ...snapshot.Edit) *Fix {
	return &Fix{Description: description, Safe: safe, patch: snapshot.NewPatch(edits...)}
}

// Whether a fix is safe, for newFix.
const (
	safe   = true
	review = false
)

func (p *pass) entryAtLine(r *snapshot.Resource) string {
	return "the entry at " + p.urnPosition(r)
}

// urnPosition returns where a finding on the entry's URN is reported, as in "line 12".
func (p *pass) urnPosition(r *snapshot.Resource) string {
	return p.Position(max(r.Entry.Offset, r.Entry.Get("urn").Offset))
}
