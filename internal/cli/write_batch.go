package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/change/commit"
	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A batch is one command on several live stacks. It plans all of them before it changes any, and one refusal stops all.
type batch struct {
	*writer
	report.Batch
	// done is the word for a stack that has been changed.
	done string
	// changes holds those of the stacks that have something to write.
	changes  map[*report.BatchResult]*change
	refusals []error
}

// A planner returns the change for one stack, and what shows that.
type planner func(context.Context, *input) (ch *change, show func(), err error)

func (w *writer) planBatch(ctx context.Context, done string, plan planner) (*batch, error) {
	sources, err := w.liveSources(ctx, w.opts.inputOptions)
	if err != nil {
		return nil, err
	}
	b := &batch{writer: w, done: done, changes: map[*report.BatchResult]*change{}}
	b.DryRun = w.opts.dryRun()
	for i, source := range sources {
		w.showCount(i, len(sources))
		b.planOne(ctx, source, plan)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	w.status("")
	if b.Stacks == nil {
		return nil, w.opts.errNoneOfProject()
	}
	return b, nil
}

func (b *batch) planOne(ctx context.Context, source fleet.Source, plan planner) {
	in, err := load(ctx, source)
	if errors.Is(err, fleet.ErrOtherProject) {
		return
	}
	result := &report.BatchResult{Stack: source.Stack, Project: source.Place.Project, Outcome: report.Unchanged}
	b.Stacks = append(b.Stacks, result)
	if err == nil {
		err = b.planInput(ctx, in, plan, result)
	}
	if err != nil {
		result.Outcome, result.Error = report.Refused, err.Error()
		b.refusals = append(b.refusals, err)
	}
}

func (b *batch) planInput(ctx context.Context, in *input, plan planner, result *report.BatchResult) error {
	ch, show, err := plan(ctx, in)
	if err != nil {
		return err
	}
	result.ErrorsLeft, result.ErrorsIgnored = ch.errorsLeft, ch.errorsIgnored
	// In a whole fleet, most stacks have nothing to show.
	if ch.Edited() || ch.errorsIgnored > 0 || !b.opts.allStacks || b.opts.verbose {
		b.status("")
		show()
		b.out.Blank()
	}
	if !ch.Edited() {
		return nil
	}
	result.Outcome, result.Changed = report.Planned, len(diff.Edits(ch.state, ch.After).Changes)
	b.changes[result] = ch
	if ch.Refusal != nil && !b.opts.checkOnly { // which only a dry run gets this far with
		return b.refusal(ch)
	}
	return nil
}

// refuse stops the batch for a reason that is not one stack's.
func (b *batch) refuse(err error) { b.refusals = append(b.refusals, err) }

// run writes the changes, or in a dry run says how to. It ends with the summary.
func (b *batch) run(ctx context.Context) error {
	var err error
	switch {
	case b.refusals != nil:
		err = errors.Join(b.refusals...)
		if len(b.Stacks) > 1 {
			err = fmt.Errorf("%w\nNo stack was changed", err)
		}
	case !b.DryRun:
		err = b.write(ctx)
	}
	for _, result := range b.Stacks {
		if result.Outcome == report.Planned && !b.DryRun {
			result.Outcome = report.NotAttempted
		}
	}
	b.out.Batch(b.Batch, b.done)
	if b.DryRun && err == nil {
		b.describeDryRun()
	}
	if b.opts.summaryAsJSON {
		err = cmp.Or(b.out.Flush(), report.BatchJSON(b.stdout, b.Batch), err)
	}
	return b.finish(err)
}

func (b *batch) describeDryRun() {
	b.out.Blank()
	switch {
	case len(b.changes) == 0 && b.hasErrorsLeft():
		b.out.Line(report.Bold, "There is no repair to make. To see what is left, scan those stacks.")
	case len(b.changes) == 0:
		b.out.Line(report.Bold, "Nothing to change.")
	case b.opts.checkOnly:
		b.out.Linef(report.Bold, "The migration would change %s.", words.Count(len(b.changes), "state"))
	default:
		b.showRealRun("--write")
	}
}

func (b *batch) hasErrorsLeft() bool {
	return slices.ContainsFunc(b.Stacks, func(r *report.BatchResult) bool { return r.ErrorsLeft > 0 })
}

// write stops at the first failure, which may repeat in the next stack. A second run continues there.
func (b *batch) write(ctx context.Context) error {
	var planned []*report.BatchResult
	var changes []*change
	for _, result := range b.Stacks {
		if ch := b.changes[result]; ch != nil {
			planned, changes = append(planned, result), append(changes, ch)
		}
	}
	if err := b.ask(ctx, changes...); err != nil {
		return err
	}
	for i, result := range planned {
		receipt, err := b.commitLive(ctx, changes[i])
		result.Outcome, result.Backup = outcomeOf(receipt, err), receipt.Backup
		switch {
		case errors.Is(err, context.Canceled) && i > 0:
			return errors.New("interrupted; the list above says which stacks were changed")
		case err != nil && !errors.Is(err, errFindings):
			result.Error = err.Error()
			return err
		case err != nil:
			return err
		}
	}
	return nil
}

func outcomeOf(receipt commit.Receipt, err error) report.BatchOutcome {
	switch {
	case receipt.Outcome == commit.Untouched:
		return report.Failed
	case receipt.Outcome == commit.Uncertain:
		return report.Uncertain
	case receipt.Outcome == commit.RolledBack:
		return report.RolledBack
	case receipt.Verification.Failed():
		return report.Rejected
	case err != nil:
		return report.Unverified
	}
	return report.Changed
}
