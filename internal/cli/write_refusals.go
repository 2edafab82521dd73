package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/commit"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// waysOut says what to do about each refusal of package commit, in terms of flags.
var waysOut = []struct {
	refusal error
	advice  string
}{
	{commit.ErrNullSecrets, "Export again with the right passphrase; if they really are null, pass --skip secret-null"},
	{commit.ErrNotInPlace, "Use -o FILE, and import that"},
	{commit.ErrOverCheckpoint, "Write another file, and import that"},
	{commit.ErrRefused, "Try `stack-doctor fix --include-review`, or finish the repair in a file"},
	{commit.ErrNoProgram, "Run this in the directory of the stack's project, name that with --cwd, or leave out --verify"},
	{commit.ErrNewerWork, "If all that is listed may go, pass --discard-newer. To keep it, export the stack again and " +
		"repeat your change, or take single resources from the file with `stack-doctor restore`"},
	{commit.ErrUncompared, "Copy the stack's checkpoint and its .bak out of the backend, then pass --discard-newer"},
}

// refusal returns why a change is not written, with the way out.
func (w *writer) refusal(ch *change) error {
	err := fmt.Errorf("%s: %w. Nothing was changed", ch.Name, ch.Refusal)
	if w.dryRun() {
		err = fmt.Errorf("%s: this was a dry run, and the change itself would be refused: %w", ch.Name, ch.Refusal)
	}
	if errors.Is(ch.Refusal, commit.ErrPending) {
		return fmt.Errorf("%w.\n%s\nOr pass --drop-pending; no rollback brings them back", err,
			strings.Join(w.pendingLines(ch.input, guard.Scan(ch.Before, doctor.Options{})), "\n"))
	}
	for _, way := range waysOut {
		if errors.Is(ch.Refusal, way.refusal) {
			return fmt.Errorf("%w.\n%s", err, way.advice)
		}
	}
	return err
}

// showPending warns of the pending operations of a state that is to be imported, or replaced by an import.
func (w *writer) showPending(in *input, s *snapshot.Snapshot, findings []doctor.Finding) {
	if len(s.Pending) == 0 {
		return
	}
	w.out.Blank()
	w.out.Linef(report.Yellow, "Import discards pending operations, and no rollback brings them back. This state has %d:", len(s.Pending))
	for _, line := range w.pendingLines(in, findings) {
		w.out.Line(report.Plain, line)
	}
}

func (w *writer) pendingLines(in *input, findings []doctor.Finding) []string {
	pending := slices.DeleteFunc(slices.Clone(findings), func(f doctor.Finding) bool { return f.Check != checkid.PendingOperation })
	var lines []string
	for _, f := range pending {
		lines = append(lines, "    "+words.Plain(f.URN+": "+f.Message))
	}
	stack := w.stackOf(in)
	advice := "Settle them first, and then start again from the stack as it is then."
	if len(pending) > 0 {
		advice += " " + stack.Prose(pending[0].Advice)
	}
	lines = append(lines, report.Wrap("", words.Plain(advice), report.Width)...)
	for _, step := range fleet.StepLines(pending, suggest.Target{Stack: stack}) {
		lines = append(lines, "    "+step)
	}
	return lines
}

// errWouldBeRefused marks the end of a dry run whose real run would be refused.
type errWouldBeRefused struct{ error }

// describeDryRun says what the real run would do, and how to start it.
func (w *writer) describeDryRun(ch *change) error {
	converts := !ch.Edited() && ch.inPlace && ch.Needed() && ch.Refusal == nil
	switch {
	case converts && ch.state.Understated != nil: // show has said what changes
	case converts:
		w.out.Linef(report.Bold, "No resource would change, but %s would be rewritten as plain UTF-8 JSON, which Pulumi can import.", ch.Path)
	case !ch.Edited() && w.c.Bool("no-repairs") && !ch.inPlace:
	case !ch.Edited():
		w.out.Line(report.Bold, "Nothing to change.")
		return nil
	case ch.Refusal == nil && ch.file != "" && ch.inPlace && !ch.isPlainExport() && ch.state.Understated == nil:
		w.out.Linef(report.Plain, "%s would also be rewritten as plain UTF-8 JSON, which Pulumi can import.", ch.Path)
	}
	if ch.Refusal != nil {
		return errWouldBeRefused{w.refusal(ch)}
	}
	flags := []string{"--write"}
	if !ch.inPlace {
		flags = []string{"-o", ch.file}
	}
	// The value of a set may be a secret, and what came through a pipe has to come again.
	if w.c.IsSet("value") || w.c.IsSet("json") || w.readStream {
		w.out.Linef(report.Bold, "This was a dry run. To make the change, run it again with %s.", strings.Join(flags, " "))
		return nil
	}
	w.out.Line(report.Bold, "This was a dry run. To make the change:")
	w.out.Line(report.Cyan, "  "+suggest.Again(w.line.words, w.line.operands, flags...))
	return nil
}
