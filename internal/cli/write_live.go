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

// ask has the user confirm the changes, which have been shown.
func (w *writer) ask(changes ...*change) error {
	var stacks []string
	for _, ch := range changes {
		if ch.Needed() {
			stacks = append(stacks, ch.Stack)
		}
	}
	if err := w.out.Flush(); err != nil || len(stacks) == 0 || w.c.Bool("yes") {
		return err
	}
	yes, err := w.confirm(w.c.Context, "Import this into "+strings.Join(stacks, ", ")+"?")
	if err == nil && !yes {
		err = errors.New("cancelled; nothing was changed")
	}
	return err
}

// commitLive writes a change to its stack, and reports each step as it is done.
func (w *writer) commitLive(ch *change) (commit.Receipt, error) {
	w.holdSignals(w.abort)
	w.out.FallBackOn(w.stderr)
	receipt, err := ch.Commit(w.c.Context, func(event commit.Event, receipt commit.Receipt) {
		w.describeEvent(ch, event, receipt)
		_ = w.out.Flush() // nothing may stop a write halfway
	})
	switch {
	case err != nil:
		return receipt, w.liveFailure(ch, receipt, err)
	case receipt.Outcome == commit.RolledBack:
		w.out.Line(report.Red, "The change made the preview worse, so it was rolled back: the backup is in the stack again.")
		return receipt, errFindings
	case receipt.Verification.Failed():
		w.out.LostEntries(receipt.Verification.Lost, w.stackOf(ch.input))
		return receipt, errFindings
	}
	return receipt, nil
}

func (w *writer) describeEvent(ch *change, event commit.Event, receipt commit.Receipt) {
	switch event {
	case commit.BaselineFailed:
		w.out.Error("The first preview cannot run, so there is nothing to compare with, and there will be no rollback:", receipt.NoBaseline)
	case commit.BackedUp:
		w.out.Line(report.Plain, "Saved a backup of the stack as "+receipt.Backup+".")
		if previous := receipt.Backup + store.PreviousEnding; isRegularFile(previous) {
			w.out.Line(report.Plain, "Saved Pulumi's copy of the write before that as "+previous+".")
		}
	case commit.Replaced:
		w.out.Line(report.Bold, "Imported into "+ch.Name+", and read it back.")
		if receipt.DroppedFields != nil {
			w.out.Linef(report.Yellow, "Your pulumi is older than this state, and dropped these fields of its resources: %s.",
				strings.Join(receipt.DroppedFields, ", "))
		}
		w.out.Line(report.Plain, "Pulumi has no lock that spans export and import: "+
			"an update that ran in the moment between the last export and the import would be lost.")
		if ch.canGoBack(receipt) {
			w.out.Line(report.Plain, "To undo:")
			w.out.Line(report.Cyan, "  "+w.undo(ch, receipt.Backup, receipt.Digest))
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

// liveFailure adds to an error what the stack holds now, and the way back.
func (w *writer) liveFailure(ch *change, receipt commit.Receipt, err error) error {
	interrupted := errors.Is(err, context.Canceled) || errors.Is(err, pulumi.ErrInterrupted)
	stack := w.stackOf(ch.input)
	switch {
	case receipt.Outcome == commit.Untouched && interrupted:
		return context.Canceled
	case receipt.Outcome == commit.Untouched && errors.Is(err, commit.ErrNoProgram):
		ch.Refusal = err
		return w.refusal(ch)
	case receipt.Outcome == commit.Untouched && errors.Is(err, store.ErrChanged):
		return fmt.Errorf("%s: %w. Run the command again.\nNothing was imported", ch.Name, err)
	case receipt.Outcome == commit.Untouched:
		return fmt.Errorf("%w\nNothing was imported", err)
	case receipt.Outcome == commit.Uncertain && receipt.Backup != "":
		err = fmt.Errorf("%w\nThe import may have happened, or may still happen. To see whether the stack differs from the backup:\n    %s",
			err, stack.Compare(receipt.Backup))
	case receipt.Outcome == commit.Uncertain:
		err = fmt.Errorf("%w\nThe import may have happened, or may still happen. To check:\n    %s", err, stack.Line(suggest.Doctor("scan")))
	case interrupted:
		err = errors.New("interrupted: the state was imported, but not verified")
	case receipt.Verification == nil:
		err = fmt.Errorf("the state was imported, but %w", err)
	}
	if !ch.canGoBack(receipt) {
		return err
	}
	return fmt.Errorf("%w\nTo undo the import:\n    %s", err, w.undo(ch, receipt.Backup, receipt.Digest))
}
