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

func (w *writer) commitFile(ch *change) error {
	original, err := w.keepOriginal(ch)
	if err != nil {
		return err
	}
	receipt, err := ch.Commit(w.c.Context, func(event commit.Event, receipt commit.Receipt) {
		if event == commit.BackedUp {
			w.out.Line(report.Plain, "Saved a backup of "+ch.file+" as "+receipt.Backup+".")
		}
	})
	switch {
	case errors.Is(err, store.ErrChanged):
		return fmt.Errorf("%w. Nothing was written; run the command again", err)
	case errors.Is(err, context.Canceled), err != nil && ch.file == "":
		return err
	case err != nil:
		return fmt.Errorf("%w; %s is unchanged", err, ch.file)
	case ch.inPlace:
		commit.MarkStep(receipt.Backup, ch.file)
		if original != "" {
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
	if ch.Before.Stack != ch.After.Stack && ch.Before.Stack != "" || ch.Before.Project != ch.After.Project && ch.Before.Project != "" {
		w.describeNewStack(ch)
		return nil
	}
	before, after := ch.digests()
	w.describeImport(ch, before, original)
	if original != "" && ch.Edited() {
		w.out.Line(report.Plain, "To undo that import:")
		w.out.Line(report.Cyan, "  "+w.undo(ch, original, after))
	}
	return nil
}

// keepOriginal returns a file that an undo can import, or "" if the input need not be what the stack holds now:
// a compressed file or a checkpoint outside its place is mostly an old backup, and an edited one is no export.
func (w *writer) keepOriginal(ch *change) (string, error) {
	switch {
	case !ch.isFile() || !ch.Edited():
		return "", nil
	case commit.IsUnimportedResult(ch.Path, w.liveStack(w.stackOf(ch.input).Name, ch.Before).BackupStem()):
		return "", nil
	case ch.state.Rewritable():
		return ch.Path, nil
	case ch.file == "" || !ch.state.Checkpoint || store.PlaceOfFile(ch.Path).Stack == "":
		return "", nil
	}
	// The import will overwrite this very file.
	copied, err := safefile.Backup(ch.file+".original", ch.data)
	if err == nil {
		w.out.Line(report.Plain, "Saved a copy of "+ch.Path+" as "+copied+".")
	}
	return copied, err
}

// outputPlaceholder stands for the file in which the user saves standard output.
const outputPlaceholder = "OUTPUT.json"

// describeImport says how to import the result, guarded and plainly.
func (w *writer) describeImport(ch *change, base, original string) {
	stack, file := w.stackOf(ch.input), cmp.Or(ch.file, outputPlaceholder)
	guarded := stack.Import(file, base)
	if w.nullSecretsWaived && guard.HasNullSecrets(ch.Findings) {
		guarded += " --skip " + checkid.SecretNull
	}
	if guard.Refused(ch.After, ch.Findings) {
		w.out.Line(report.Yellow, "Pulumi still refuses this state. Once `stack-doctor scan` shows no such error, import it with:")
	} else {
		w.out.Line(report.Plain, "To import it (this refuses if the stack has changed, saves a backup, and prints its undo):")
	}
	w.out.Line(report.Cyan, "  "+guarded)
	w.describePlainImport(ch, stack, original == "")
}

func (w *writer) describePlainImport(ch *change, stack suggest.Stack, saveFirst bool) {
	file := cmp.Or(ch.file, outputPlaceholder)
	w.out.Paragraph("", fmt.Sprintf("Pulumi's own import overwrites whatever is there. Run it only in the project %s, on the stack %s:",
		ch.After.Project, ch.After.Stack))
	// From another project's directory, the user has to move to run it.
	here := w.pulumi(w.c).Project().Name
	stack.Elsewhere = here != "" && here != ch.After.Project
	if saveFirst {
		w.out.Line(report.Cyan, "  "+stack.Export(suggest.UnusedName("before-import", ".json")))
	}
	w.out.Line(report.Cyan, "  "+stack.PlainImport(file))
}

func (w *writer) describeNewStack(ch *change) {
	if ch.Before.Project != ch.After.Project {
		w.out.Linef(report.Plain, "Set the name in Pulumi.yaml to %s.", ch.After.Project)
	}
	stack, file := suggest.Stack{Name: ch.After.Stack}, cmp.Or(ch.file, outputPlaceholder)
	w.out.Line(report.Plain, "The old stack still owns the same objects: do not update or destroy it. To create the new one:")
	w.out.Line(report.Cyan, "  "+suggest.Pulumi("stack", "init", stack.Name).String())
	w.out.Line(report.Cyan, "  "+stack.Import(file, diff.Digest(&snapshot.Snapshot{})))
}

// undo returns the command that imports the original again, while the stack still has the given digest.
func (w *writer) undo(ch *change, original, digest string) string {
	stack := w.stackOf(ch.input)
	if ch.Undoable(ch.fixed) && len(ch.Misplaced(ch.Before)) == 0 {
		return stack.Import(original, digest)
	}
	if ch.isLive() {
		var err error
		if stack.Dir, err = w.pulumi(w.c).DirForImport(original, ch.Stack, ch.data); err != nil {
			w.warn("the undo needs an empty project to run in: " + err.Error())
		}
	}
	return stack.ForcedImport(original, digest, ch.isPlainExport())
}
