package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/change/commit"
	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// commitFile writes a change to a file or standard output, and says how to get it into the stack.
func (w *writer) commitFile(ctx context.Context, ch *change) error {
	original, err := w.keepOriginal(ch)
	if err != nil {
		return err
	}
	receipt, err := ch.Commit(ctx, func(event commit.Event, receipt commit.Receipt) {
		if event == commit.BackedUp {
			w.out.Line(report.Plain, "Saved a backup of "+ch.file+" as "+receipt.Backup+".")
		}
	})
	if err != nil {
		return fileFailure(ch.file, err)
	}
	switch {
	case ch.inPlace:
		commit.MarkStep(receipt.Backup, ch.file)
		if original != "" { // it has just been overwritten
			original = receipt.Backup
		}
	case original != "" && original != ch.Path:
		commit.MarkStep(original, ch.file)
	}
	if ch.file != "" {
		w.out.Line(report.Bold, "Wrote "+ch.file+".")
	}
	if ch.MakesPrivate {
		w.out.Line(report.Plain, "It holds a secret in plain text, so only its owner can read it now.")
	}
	switch {
	case w.opts.asCheckpoint:
		w.describeCheckpoint(receipt)
	case movesToNewStack(ch.Before, ch.After):
		w.describeNewStack(ch)
	default:
		w.describeImport(ch, original)
	}
	return nil
}

func (w *writer) describeCheckpoint(receipt commit.Receipt) {
	w.out.Line(report.Plain, "It is a checkpoint: a backend reads it as it is, and Pulumi's import refuses it.")
	if receipt.Backup != "" {
		w.out.Line(report.Plain, "To undo, copy the backup over the stack's checkpoint before any other change.")
	}
}

// fileFailure adds to an error what has become of the file, which is "" for standard output.
func fileFailure(file string, err error) error {
	switch {
	case errors.Is(err, store.ErrChanged):
		return fmt.Errorf("%w. Nothing was written; run the command again", err)
	case errors.Is(err, context.Canceled) || file == "":
		return err
	}
	return fmt.Errorf("%w; %s is unchanged", err, file)
}

// keepOriginal returns a file that holds what the stack holds now, for an undo to import. It is "" if the input may
// hold something else: a compressed file or a checkpoint outside its backend is mostly an old backup, and the result
// of an earlier edit may never have been imported.
func (w *writer) keepOriginal(ch *change) (string, error) {
	if !ch.isFile() || !ch.Edited() || w.opts.asCheckpoint {
		return "", nil
	}
	stack := w.liveStack(w.opts.stackOf(ch.input).Name, ch.Before)
	if commit.IsUnimportedResult(ch.Path, stack.BackupStem()) {
		return "", nil
	}
	if ch.state.Rewritable() {
		return ch.Path, nil
	}
	isInBackend := ch.state.Checkpoint && ch.Stored.InReach()
	if !isInBackend || ch.file == "" {
		return "", nil
	}
	// The import will overwrite the backend's checkpoint, so the undo needs a copy.
	copied, err := safefile.Backup(ch.file+".original", ch.data)
	if err != nil {
		return "", err
	}
	w.out.Line(report.Plain, "Saved a copy of "+ch.Path+" as "+copied+".")
	return copied, nil
}

// resultFile returns the file that printed commands import. For standard output it is a placeholder.
func (ch *change) resultFile() string { return cmp.Or(ch.file, "OUTPUT.json") }

func movesToNewStack(before, after *snapshot.Snapshot) bool {
	renamed := func(was, is string) bool { return was != "" && was != is }
	return renamed(before.Stack, after.Stack) || renamed(before.Project, after.Project)
}

// describeImport prints the guarded import of the result, Pulumi's own, and the undo if original is a file.
func (w *writer) describeImport(ch *change, original string) {
	before, after := ch.digests()
	var skipped []string
	if w.opts.allowsNullSecrets() && guard.HasNullSecrets(ch.Findings) {
		skipped = []string{checkid.SecretNull}
	}
	if guard.Refused(ch.After, ch.Findings) {
		w.out.Line(report.Yellow, "Pulumi still refuses this state. "+
			"Repair the errors that `stack-doctor scan` shows, then import it with:")
	} else {
		w.out.Line(report.Plain, "To import it (this checks that the stack has not changed, and saves a backup):")
	}
	w.out.Line(report.Cyan, "  "+w.opts.stackOf(ch.input).Import(ch.resultFile(), before, skipped...))
	w.describePlainImport(ch, original == "")
	if original != "" {
		undo := w.prepareUndo(ch, original)
		w.out.Line(report.Plain, "To undo that import:")
		w.out.Line(report.Cyan, "  "+undo.command(after))
	}
}

func (w *writer) describePlainImport(ch *change, exportFirst bool) {
	w.out.Line(report.Plain, "Or use Pulumi's own import, which overwrites whatever the stack holds.")
	w.out.Linef(report.Plain, "Run it only in the project %s, on the stack %s:", ch.After.Project, ch.After.Stack)
	stack := w.opts.stackOf(ch.input)
	// From another project's directory, the user has to move to run it.
	here := w.pulumi(w.opts.cwd).Project().Name
	stack.Elsewhere = here != "" && here != ch.After.Project
	if exportFirst {
		w.out.Line(report.Cyan, "  "+stack.Export(suggest.UnusedName("before-import", ".json")))
	}
	w.out.Line(report.Cyan, "  "+stack.PlainImport(ch.resultFile()))
}

func (w *writer) describeNewStack(ch *change) {
	if ch.Before.Project != ch.After.Project {
		w.out.Linef(report.Plain, "Set the name in Pulumi.yaml to %s.", ch.After.Project)
	}
	stack := suggest.Stack{Name: ch.After.Stack}
	if ch.Before.Stack == ch.After.Stack {
		before, _ := ch.digests()
		w.out.Linef(report.Plain, "If the stack %s/%s already exists and holds the old URNs, "+
			"run `%s`. Otherwise:", ch.After.Project, ch.After.Stack, stack.Import(ch.resultFile(), before))
	}
	emptyStack := diff.Digest(&snapshot.Snapshot{})
	w.out.Line(report.Plain, "The old stack still owns the same objects: do not update or destroy it. "+
		"To create the new one:")
	w.out.Line(report.Cyan, "  "+suggest.Pulumi("stack", "init", stack.Name).String())
	w.out.Line(report.Cyan, "  "+stack.Import(ch.resultFile(), emptyStack))
}
