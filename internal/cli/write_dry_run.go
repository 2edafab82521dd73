package cli

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// A dryRunRefusal ends a dry run whose real run would be refused.
type dryRunRefusal struct{ error }

// describeDryRun says what the real run would do, and how to start it.
func (w *writer) describeDryRun(ch *change) error {
	if !ch.Edited() && !w.converts(ch) {
		w.showNoChange(ch, "Nothing to change.")
		return nil
	}
	if ch.state.Redacted {
		w.out.Line(report.Bold, "This was a dry run on a redacted copy. The change can only be made to the original.")
		return nil
	}
	if ch.Refusal != nil {
		return dryRunRefusal{w.refusal(ch)}
	}
	w.describeConversion(ch)
	if ch.inPlace {
		w.showRealRun("--write")
	} else {
		w.showRealRun("-o", ch.file)
	}
	return nil
}

// showRealRun ends a dry run with its own command line and the flags that make the change.
func (w *writer) showRealRun(flags ...string) {
	// The line cannot be repeated if it may show a secret, or if its input came through a pipe.
	if w.opts.lineMayHoldSecret || w.readStream {
		w.out.Linef(report.Bold, "This was a dry run. To make the change, run it again with %s.",
			strings.Join(flags, " "))
		return
	}
	w.out.Line(report.Bold, "This was a dry run. To make the change:")
	w.out.Line(report.Cyan, "  "+suggest.Again(w.line.words, w.line.operands, flags...))
}

// converts reports whether a state that has no edit is still worth writing, to make a plain export of it.
func (w *writer) converts(ch *change) bool {
	if ch.inPlace {
		return ch.Needed() && ch.Refusal == nil
	}
	return w.opts.convertOnly
}

// describeConversion says so if a file would change in a way that the diff does not show.
func (w *writer) describeConversion(ch *change) {
	const rewritten = "rewritten as plain UTF-8 JSON, which Pulumi can import."
	rewritesFile := ch.inPlace && ch.file != ""
	switch {
	case !rewritesFile:
	case w.opts.asCheckpoint:
		if ch.state.LoadObstacle() != "" {
			w.out.Line(report.Plain, ch.Path+" would be rewritten as a checkpoint.")
		}
	case ch.state.Understated != nil: // the diff shows the new version
	case !ch.Edited():
		w.out.Line(report.Bold, "No resource would change, but "+ch.Path+" would be "+rewritten)
	case !ch.isPlainExport():
		w.out.Line(report.Plain, ch.Path+" would also be "+rewritten)
	}
}
