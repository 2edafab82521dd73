package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/commit"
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
	{commit.ErrNullSecrets, "Export again with the right passphrase. " +
		"If the secrets really are null, pass --skip secret-null"},
	{commit.ErrNotInPlace, "Use -o FILE to write the result to a new file, and import that file. " +
		"Under `sst state edit`, pass --as checkpoint"},
	{commit.ErrPlaintext, "Write an export in its place, and have Pulumi's import encrypt it"},
	{commit.ErrOverCheckpoint, "Give -o another file, and import that file"},
	{commit.ErrRefused, "Try `stack-doctor fix --include-review`, or finish the repair in an exported file"},
	{commit.ErrNoProgram, "Run this in the directory of the stack's project, or pass that directory with --cwd. " +
		"To make the change without a preview, leave out --verify"},
	{commit.ErrNewerWork, "To overwrite the differences listed above, pass --discard-newer. " +
		"To keep them, export the stack again and repeat your change, " +
		"or copy single resources from the file with `stack-doctor restore`"},
	{commit.ErrUncompared, "Copy the stack's checkpoint and its .bak out of the backend, then pass --discard-newer"},
}

// refusal returns why a change is not written, with the way out.
func (w *writer) refusal(ch *change) error {
	err := fmt.Errorf("%s: %w. Nothing was changed", ch.Name, ch.Refusal)
	if w.opts.dryRun() {
		err = fmt.Errorf("%s: this was a dry run, and the change itself would be refused: %w", ch.Name, ch.Refusal)
	}
	if errors.Is(ch.Refusal, commit.ErrPending) {
		pending := w.pendingLines(ch.input, w.evidence.Findings(ch.Before))
		return fmt.Errorf("%w.\n%s\nOr pass --drop-pending to discard them; no rollback brings them back",
			err, strings.Join(pending, "\n"))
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
	if len(s.Pending) == 0 || s.Redacted {
		return
	}
	w.out.Blank()
	w.out.Linef(report.Yellow, "Import discards pending operations, and no rollback brings them back. "+
		"This state has %d:", len(s.Pending))
	lines := w.pendingLines(in, findings)
	if w.opts.dropPending { // the user has decided, and needs no advice
		lines = lines[:min(len(s.Pending), len(lines))]
	}
	for _, line := range lines {
		w.out.Line(report.Plain, line)
	}
}

// pendingLines lists the pending operations among the findings, and then how to resolve them.
func (w *writer) pendingLines(in *input, findings []doctor.Finding) []string {
	isOther := func(f doctor.Finding) bool { return f.Check != checkid.PendingOperation }
	pending := slices.DeleteFunc(slices.Clone(findings), isOther)
	var lines []string
	for _, f := range pending {
		lines = append(lines, "    "+words.Plain(f.URN+": "+f.Message))
	}
	stack := w.opts.stackOf(in)
	advice := "Resolve them first, then start again from the stack's new state."
	if len(pending) > 0 {
		advice += " " + stack.Prose(pending[0].Advice)
	}
	lines = append(lines, report.Wrap("", words.Plain(advice), report.Width)...)
	for _, step := range fleet.StepLines(pending, suggest.Target{Stack: stack}) {
		lines = append(lines, "    "+step)
	}
	return lines
}
