package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/change/commit"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// noLockCaveat comes before the question, when the user can still act on it.
const noLockCaveat = "Make sure that no update is running: one that ran just before the import would be lost."

// ask has the user confirm the changes, which have been shown. An error means no.
func (w *writer) ask(ctx context.Context, changes ...*change) error {
	if err := w.out.Flush(); err != nil {
		return err
	}
	var stacks []string
	for _, ch := range changes {
		if ch.Needed() {
			stacks = append(stacks, ch.Stack)
		}
	}
	if len(stacks) == 0 || w.opts.yes {
		return nil
	}
	yes, err := w.confirm(ctx, noLockCaveat, "Import this change into "+strings.Join(stacks, ", ")+"?")
	if err != nil {
		return err
	}
	if !yes {
		return errors.New("cancelled; nothing was changed")
	}
	return nil
}

// commitLive writes a change to its stack, and reports each step as it is done.
func (w *writer) commitLive(ctx context.Context, ch *change) (commit.Receipt, error) {
	w.holdSignals(w.abort)
	w.out.FallBackOn(w.stderr)
	receipt, err := ch.Commit(ctx, func(event commit.Event, receipt commit.Receipt) {
		w.describeEvent(ch, event, receipt)
		_ = w.out.Flush() // nothing may stop a write halfway
	})
	switch {
	case err != nil && receipt.Outcome == commit.Untouched:
		return receipt, w.failureBeforeImport(ch, err)
	case err != nil:
		return receipt, w.failureAfterImport(ch, receipt, err)
	case receipt.Outcome == commit.RolledBack:
		w.out.Line(report.Red, "The change made the preview worse, so it was rolled back. "+
			"The stack holds its earlier state again.")
		return receipt, errFindings
	case receipt.Verification.Failed():
		w.out.LostEntries(receipt.Verification.Lost, w.opts.stackOf(ch.input))
		return receipt, errFindings
	}
	return receipt, nil
}

func (w *writer) describeEvent(ch *change, event commit.Event, receipt commit.Receipt) {
	switch event {
	case commit.BaselineFailed:
		w.out.Error("The first preview cannot run. With nothing to compare, there will be no rollback:",
			receipt.NoBaseline)
	case commit.BackedUp:
		w.out.Line(report.Plain, "Saved a backup of the stack as "+receipt.Backup+".")
		if previous := receipt.Backup + store.PreviousEnding; isRegularFile(previous) {
			w.out.Line(report.Plain, "Saved Pulumi's copy of the write before that as "+previous+".")
		}
	case commit.Replaced:
		w.out.Line(report.Bold, "Imported into "+ch.Name+", and read it back.")
		if receipt.DroppedFields != nil {
			w.out.Linef(report.Yellow, "Your pulumi CLI is older than this state, and dropped these fields of its "+
				"resources: %s.", strings.Join(receipt.DroppedFields, ", "))
		}
		if ch.canGoBack(receipt) {
			undo := w.prepareUndo(ch, receipt.Backup)
			w.out.Line(report.Plain, "To undo:")
			w.out.Line(report.Cyan, "  "+undo.command(receipt.Digest))
		}
	case commit.Verified:
		w.out.Blank()
		w.out.Verification(receipt.Verification)
	}
}

// canGoBack is false after an import over a checkpoint that Pulumi could not load, and so could not import either.
func (ch *change) canGoBack(receipt commit.Receipt) bool {
	return receipt.Backup != "" && ch.Before != nil && !ch.Before.Checkpoint
}

func isInterruption(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, pulumi.ErrInterrupted)
}

// failureBeforeImport words an error that has left the stack as it was.
func (w *writer) failureBeforeImport(ch *change, err error) error {
	switch {
	case isInterruption(err):
		return context.Canceled
	case errors.Is(err, commit.ErrNoProgram):
		ch.Refusal = err
		return w.refusal(ch)
	case errors.Is(err, store.ErrChanged):
		return fmt.Errorf("%s: %w.\nNothing was imported. Run the command again", ch.Name, err)
	}
	return fmt.Errorf("%w\nNothing was imported", err)
}

// failureAfterImport adds to an error what the stack holds now, and the way back.
func (w *writer) failureAfterImport(ch *change, receipt commit.Receipt, err error) error {
	const uncertain = "The import may have happened, or may still happen."
	stack := w.opts.stackOf(ch.input)
	switch {
	case receipt.Outcome == commit.Uncertain && receipt.Backup != "":
		err = fmt.Errorf("%w\n%s To see whether the stack differs from the backup:\n    %s",
			err, uncertain, stack.Compare(receipt.Backup))
	case receipt.Outcome == commit.Uncertain:
		err = fmt.Errorf("%w\n%s To check:\n    %s", err, uncertain, stack.Line(suggest.Doctor("scan")))
	case isInterruption(err):
		err = errors.New("interrupted: the state was imported, but not verified")
	case receipt.Verification == nil:
		err = fmt.Errorf("the state was imported, but %w", err)
	}
	if !ch.canGoBack(receipt) {
		return err
	}
	undo := w.prepareUndo(ch, receipt.Backup)
	return fmt.Errorf("%w\nTo undo the import:\n    %s", err, undo.command(receipt.Digest))
}
