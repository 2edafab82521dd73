package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/stack-doctor/stack-doctor/internal/diff"
	"github.com/stack-doctor/stack-doctor/internal/guard"
	"github.com/stack-doctor/stack-doctor/internal/preview"
	"github.com/stack-doctor/stack-doctor/internal/pulumi"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/safefile"
	"github.com/stack-doctor/stack-doctor/internal/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/words"
)

// checkLive refuses what must not be imported, before anything is asked.
func (w *writer) checkLive(ch *change) error {
	switch {
	case !ch.edited():
	case len(ch.after.Pending) > 0 && !w.c.Bool("drop-pending"):
		var list strings.Builder
		for _, f := range ch.findings {
			if f.Check == "pending-operation" {
				list.WriteString("\n    " + words.Plain(f.URN+": "+f.Message))
			}
		}
		return fmt.Errorf("it has pending operations, which import would discard. Nothing was changed.%s\n%s\n"+
			"Or pass --drop-pending; no rollback brings them back", list.String(), settlePending)
	case guard.Refused(ch.after, ch.findings):
		return errors.New("the result still has errors for which Pulumi refuses a state, so it cannot be imported. Nothing was changed. " +
			"Try --include-review, or write the result with -o FILE and finish it there")
	}
	return nil
}

// ask has the user confirm the changes, which have been shown.
func (w *writer) ask(changes ...*change) error {
	var stacks []string
	for _, ch := range changes {
		if ch.edited() {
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

// A liveWrite is one change on its way into a stack.
type liveWrite struct {
	*writer
	*change
	tool   pulumi.CLI
	backup string
}

func (w *writer) commitLive(ch *change) error {
	if !ch.edited() {
		w.out.Line(report.Bold, "Nothing to change: "+ch.Name+" is left as it is.")
		return nil
	}
	l := &liveWrite{writer: w, change: ch, tool: w.pulumi(w.c)}
	ctx := w.c.Context
	var first *preview.Preview
	if w.c.Bool("verify") {
		var err error
		if first, err = loadPreview(ctx, previewSource(l.tool, ch.Stack)); errors.Is(err, pulumi.ErrInterrupted) {
			return err
		} else if err != nil {
			l.sayError("The first preview cannot run, so there is nothing to compare with, and there will be no rollback:", err)
		}
	}
	imported, err := l.replaceState(ctx)
	if err != nil || !w.c.Bool("verify") {
		return err
	}
	return l.verify(ctx, first, imported)
}

// say writes a line at once: the next step may take minutes, or never end.
func (l *liveWrite) say(style report.Style, text string) {
	l.out.Line(style, text)
	_ = l.out.Flush() // a closed pipe must not stop a write halfway; finish reports it
}

func (l *liveWrite) sayError(heading string, err error) {
	l.say(report.Yellow, heading)
	for line := range strings.SplitSeq(err.Error(), "\n") {
		l.say(report.Plain, "  "+line)
	}
}

func (l *liveWrite) undo() string {
	return undoCommand(l.change, l.backup, l.target(l.c).StackFlags()...)
}

// replaceState backs the stack up, imports the result, and returns what the stack then exports.
func (l *liveWrite) replaceState(ctx context.Context) ([]byte, error) {
	export, err := l.after.Export()
	if err != nil {
		return nil, err
	}
	fileName := strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) || c == '-' || c == '_' {
			return c
		}
		return '_'
	}, l.Stack)
	if l.backup, err = safefile.Backup("stack-"+fileName+".json", l.data); err != nil {
		return nil, fmt.Errorf("%w; the stack is unchanged", err)
	}
	l.say(report.Plain, "Saved a backup of the stack as "+l.backup+".")
	if err := l.importIfUnchanged(ctx, l.data, export); err != nil {
		if errors.Is(err, pulumi.ErrInterrupted) {
			return nil, err
		}
		if now, readErr := l.tool.Export(context.WithoutCancel(ctx), l.Stack); errors.Is(err, errChanged) || readErr == nil && bytes.Equal(now, l.data) {
			return nil, fmt.Errorf("%w\nNothing was imported", err)
		}
		return nil, fmt.Errorf("%w\nThe import may have happened. Check with `stack-doctor scan`; to go back: %s", err, l.undo())
	}
	imported, err := l.readBack(ctx, l.after)
	if err != nil {
		return nil, fmt.Errorf("the state was imported, but %w\nTo go back: %s", err, l.undo())
	}
	l.say(report.Bold, "Imported into "+l.Name+", and read it back.")
	l.say(report.Plain, "Pulumi has no lock that spans export and import: an update that ran in the moment between the last export and the import would be lost.")
	l.say(report.Plain, "To undo:")
	l.say(report.Cyan, "  "+l.undo())
	return imported, nil
}

var errChanged = errors.New("the stack changed while stack-doctor was working, so someone else is using it. Run the command again")

func (l *liveWrite) importIfUnchanged(ctx context.Context, expected, export []byte) error {
	current, err := l.tool.Export(ctx, l.Stack)
	if err != nil {
		return err
	}
	if !bytes.Equal(current, expected) {
		return errChanged
	}
	return l.tool.Import(ctx, l.Stack, export)
}

// readBack checks that the stack holds what was imported. Import writes it afresh, so the test is by meaning.
func (l *liveWrite) readBack(ctx context.Context, want *snapshot.Snapshot) ([]byte, error) {
	in, err := load(context.WithoutCancel(ctx), l.Source)
	if err != nil {
		return nil, fmt.Errorf("reading it back failed: %w", err)
	}
	for _, change := range diff.Meaning(want, in.state).Changes {
		if change.Resource().Operation == "" {
			return nil, fmt.Errorf("it reads back with a difference in %s; someone else may be changing the stack", change.Resource().URN)
		}
	}
	return in.data, nil
}

func (l *liveWrite) verify(ctx context.Context, first *preview.Preview, imported []byte) error {
	second, err := loadPreview(ctx, previewSource(l.tool, l.Stack))
	l.out.Blank()
	switch {
	case errors.Is(err, pulumi.ErrInterrupted):
		return fmt.Errorf("%w: the state was imported, but not verified", err)
	case err != nil && first == nil:
		return fmt.Errorf("the state was imported, but the second preview cannot run either: %w", err)
	case err != nil:
		l.sayError("The preview ran before the change, and now it fails:", err)
	default:
		comparison := preview.Compare(first, second)
		if l.out.Verification(comparison, first != nil); len(comparison.New) == 0 {
			return nil
		}
	}
	// From here on Ctrl-C would leave a state that is known to be worse.
	ctx = context.WithoutCancel(ctx)
	if err = l.importIfUnchanged(ctx, imported, l.data); err == nil {
		_, err = l.readBack(ctx, l.state)
	}
	if err != nil {
		return fmt.Errorf("the change made the preview worse, and the rollback failed: %w\nTo go back: %s", err, l.undo())
	}
	l.say(report.Red, "The change made the preview worse, so it was rolled back: the backup is in the stack again.")
	return errFindings
}
