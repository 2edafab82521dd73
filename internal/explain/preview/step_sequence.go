package preview

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// JSON states neither the order of a replacement nor the command that was run. Both show in the sequence of the ops,
// and in the marks that one op leaves on the old state, which a later op then prints.

// A sequence is the ops that have been read so far.
type sequence struct {
	ops                  map[opOn]bool
	hasDeletion          bool // of a resource, as against an object that is replaced
	refreshAfterDeletion bool
	hasRoot              bool
	rootIsRefreshed      bool // by the last op on it
}

type opOn struct {
	op  string
	urn snapshot.URN
}

func (s *sequence) record(op string, urn snapshot.URN) {
	if op != "same" { // most steps are, and nothing asks about them
		if s.ops == nil {
			s.ops = map[opOn]bool{}
		}
		s.ops[opOn{op, urn}] = true
	}
	s.refreshAfterDeletion = s.refreshAfterDeletion || op == "refresh" && s.hasDeletion
	if urn.IsRoot() {
		s.hasRoot, s.rootIsRefreshed = true, op == "refresh"
	}
}

func (s *sequence) has(op string, urn snapshot.URN) bool { return s.ops[opOn{op, urn}] }

// readOrder reads what came before a replace op. A create marks the old state for deletion. A delete marks it as
// pending replacement, so that mark alone does not say whether this run or an earlier one deletes the object.
func (p *parser) readOrder(step *Step) {
	switch {
	case step.Old.Delete, p.sequence.has("create-replacement", step.URN):
		step.Order = CreatesFirst
	case p.sequence.has("delete-replaced", step.Old.URN):
		step.Order = DeletesFirst
	case step.Old.PendingReplacement:
		step.Order = DeletesFirst
		p.HidesEarlyDeletes = p.Form == Digest
	}
	step.Imported = p.sequence.has("import-replacement", step.URN) || importsAnother(step)
}

// importsAnother applies the engine's rule for the option import to the states of a digest, which hides the op.
func importsAnother(step *Step) bool {
	asked, recorded := step.New.Entry.Get("importID").Text(), step.Old.Entry.Get("importID").Text()
	if recorded == "" {
		recorded = step.Old.ID
	}
	return asked != "" && len(step.Reasons) == 0 && (asked != recorded || step.Old.External)
}

// readSecondHalf reads a create-replacement op. After a replace op, and with no delete before that, it resumes one.
func (p *parser) readSecondHalf(urn snapshot.URN) {
	step := p.Step(urn)
	if step == nil || step.Action != Replace || step.Order == CreatesFirst {
		return
	}
	p.HidesEarlyDeletes = false // it shows the halves of a replacement
	step.Order = DeletesFirst
	step.Resumed = !p.sequence.has("delete-replaced", step.Old.URN)
}

// recogniseDestroy reads a same op. A destroy that spares the root copies its state. A program registers it anew,
// and the outputs come later.
func (p *parser) recogniseDestroy(urn snapshot.URN, after property.Value) {
	if urn.IsRoot() && !after.Get("outputs").IsEmpty() {
		p.Command = DestroyCommand
	}
}

// readResult reads the event that ends a step. That of a refresh has the op delete if the object is gone.
func (p *parser) readResult(result property.Value) {
	urn := snapshot.URN(result.Get("urn").Text())
	if result.Get("op").Text() != "delete" || !p.sequence.has("refresh", urn) || p.sequence.has("delete", urn) {
		return
	}
	p.Command = RefreshCommand
	step := &Step{Action: Delete, URN: urn, Old: readResource(urn, result.Get(eventKeys.old)), Refreshed: true}
	if step.Old.Delete {
		p.Leftovers = append(p.Leftovers, step)
	} else {
		p.add(step)
	}
}

// recogniseRefresh marks the steps of a digest that a refresh wrote. There, what the refresh found takes the place of
// the refresh op. In an update with --refresh that op stays, and the deletions come last.
func (p *parser) recogniseRefresh(digest property.Map) {
	isPlanned := func(step *Step) bool {
		return step.Action == Create || step.Action == Replace || p.sequence.has("refresh", step.URN)
	}
	if slices.ContainsFunc(p.Steps, isPlanned) {
		return
	}
	// A refresh with --target leaves out the root. So does such a destroy in older CLIs, so Command stays open.
	isPulumisOwn := digest.Get("duration").Exists() && !digest.Get("changeSummary", "same").Exists()
	switch {
	case p.sequence.rootIsRefreshed, p.sequence.refreshAfterDeletion:
		p.Command = RefreshCommand
	case p.sequence.hasRoot, !isPulumisOwn:
		return
	}
	for _, step := range slices.Concat(p.Steps, p.Leftovers) {
		step.Refreshed = true
	}
}
