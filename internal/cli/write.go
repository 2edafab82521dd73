package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/config"
	"github.com/stack-doctor/stack-doctor/internal/diff"
	"github.com/stack-doctor/stack-doctor/internal/guard"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/surgery"
	"github.com/stack-doctor/stack-doctor/internal/words"
)

// writeFlags are those of every command that changes a state.
func writeFlags(live bool) []cli.Flag {
	flags := []cli.Flag{
		boolFlag("write", "make the change, after saving a backup"),
		textFlag("output", "write the result to `FILE`, or - for standard output", "o"),
	}
	if !live {
		return flags
	}
	return slices.Concat(flags, stackFlags(), []cli.Flag{
		boolFlag("yes", "with --stack and --write: do not ask"),
		boolFlag("verify", "with --stack and --write: preview before and after, and roll back if that brings a new replace or delete"),
		boolFlag("drop-pending", "with --stack and --write: go ahead although import discards pending operations"),
	})
}

// editFlags adds to writeFlags the waiver that fix has as part of its own --skip.
func editFlags(live bool) []cli.Flag {
	return append(writeFlags(live), listFlag("skip", "with the `CHECK` secret-null: write a state whose secrets are all null"))
}

const writeExitCodes = "0 done, or nothing to do; 1 --verify rolled it back; 2 refused, or it could not run"

// checkIDs reads a flag that takes check IDs, repeated or with commas.
func checkIDs(c *cli.Context, flag string) ([]string, error) {
	var ids []string
	for _, value := range c.StringSlice(flag) {
		for id := range strings.SplitSeq(value, ",") {
			check, err := config.FindCheck(strings.TrimSpace(id))
			if err != nil {
				return nil, fmt.Errorf("--%s: %w", flag, err)
			}
			ids = append(ids, check.ID)
		}
	}
	return ids, nil
}

// A writer is the one path by which a state is changed, whether file or live stack, dry run or real:
// plan, scan again, guard, show, back up, write.
type writer struct {
	*program
	c   *cli.Context
	out *report.Printer

	write, nullSecretsWaived bool
	output                   string
}

// A change is a planned and guarded result for one state.
type change struct {
	*input
	after    *snapshot.Snapshot
	donor    *snapshot.Snapshot
	notes    []string
	options  doctor.Options
	findings []doctor.Finding // of after, as no configuration has touched them
	fixed    []doctor.Finding // by fix
}

// faultsBefore returns findings that include the original's errors.
func (ch *change) faultsBefore() []doctor.Finding {
	if ch.fixed != nil {
		return slices.Concat(ch.fixed, ch.findings)
	}
	return guard.Scan(ch.state, ch.options)
}

func (ch *change) edited() bool { return ch.after != ch.state }

func (p *program) newWriter(c *cli.Context) (*writer, error) {
	w := &writer{program: p, c: c, write: c.Bool("write"), output: c.String("output")}
	skipped, err := checkIDs(c, "skip")
	w.nullSecretsWaived = slices.Contains(skipped, guard.NullSecrets)
	live := len(c.StringSlice("stack")) > 0
	switch {
	case err != nil:
		return nil, err
	case w.write && w.output != "":
		return nil, errors.New("give --write or -o, not both")
	case c.Bool("verify") && (!live || !w.write):
		return nil, errors.New("--verify previews a live stack before and after the change, so it needs --stack and --write")
	case live && w.write && !c.Bool("yes") && !isTerminal(p.stdin):
		return nil, errors.New("there is no terminal to ask on; pass --yes to change a live stack without being asked")
	}
	if w.toStdout() {
		w.out = newPrinter(p.stderr, false)
	} else {
		w.out = newPrinter(p.stdout, false)
	}
	return w, nil
}

func (w *writer) toStdout() bool { return w.output == "-" || w.output == "/dev/stdout" }

func (w *writer) dryRun() bool { return !w.write && w.output == "" }

// plan scans a result and puts it before the guard.
func (w *writer) plan(in *input, outcome surgery.Outcome) (*change, error) {
	return w.admit(&change{input: in, after: outcome.State, donor: outcome.Donor, notes: outcome.Notes, findings: guard.Scan(outcome.State, doctor.Options{})})
}

// admit refuses a change that must not be written, before anything is shown.
func (w *writer) admit(ch *change) (*change, error) {
	in := ch.input
	if err := guard.Check(in.state, ch.after, ch.findings, ch.options); err != nil {
		return nil, named(in.Name, err)
	}
	if w.dryRun() {
		return ch, nil
	}
	if guard.HasNullSecrets(ch.findings) && !w.nullSecretsWaived {
		return nil, fmt.Errorf("%s: every secret in the state is null (secret-null), so importing it would destroy them. Nothing was written. "+
			"Export again with the right passphrase; if they really are null, pass --skip secret-null", in.Name)
	}
	if in.Stack != "" && w.write {
		return ch, named(in.Name, w.checkLive(ch))
	}
	return ch, named(in.Name, w.checkFile(ch))
}

// show writes the diff and what goes with it.
func (w *writer) show(ch *change) {
	if ch.edited() {
		w.out.Blank()
		w.out.Diff(diff.Edits(ch.state, ch.after), ch.donor)
	}
	if len(ch.notes) > 0 {
		w.out.Blank()
	}
	for _, note := range ch.notes {
		w.out.Paragraph("", note)
	}
	if len(ch.after.Pending) == 0 {
		return
	}
	w.out.Blank()
	w.out.Linef(report.Yellow, "Import discards pending operations, and no rollback brings them back. This state has %d:", len(ch.after.Pending))
	for _, f := range ch.findings {
		if f.Check == "pending-operation" {
			w.out.Line(report.Plain, "  "+f.URN+": "+f.Message)
		}
	}
	w.out.Paragraph("", settlePending)
}

const settlePending = "Settle them first: `pulumi refresh --import-pending-creates` or `--clear-pending-creates` for a create, and `pulumi refresh` for any other."

// commit writes a change that has been shown, or says how to.
func (w *writer) commit(ch *change) error {
	w.out.Blank()
	switch {
	case w.dryRun():
		w.describeDryRun(ch)
		return nil
	case ch.Stack != "" && w.write:
		if err := w.ask(ch); err != nil {
			return err
		}
		return w.commitLive(ch)
	}
	// The report comes first: if it cannot be written, nothing else is.
	if err := errors.Join(w.out.Flush(), w.c.Err()); err != nil {
		return err
	}
	return w.commitFile(ch)
}

func (w *writer) describeDryRun(ch *change) {
	if !ch.edited() {
		w.out.Line(report.Bold, "Nothing to change.")
		return
	}
	flags := []string{"--write"}
	if ch.Stack == "" && (ch.Path == "" || !ch.state.Rewritable()) {
		flags = []string{"-o", "repaired.json"}
	}
	args := w.args
	if end := slices.Index(args, "--"); end >= 0 {
		args = slices.Concat(args[:end], flags, args[end:])
	} else {
		args = slices.Concat(args, flags)
	}
	// The value of a set may be a secret.
	if w.c.IsSet("value") || w.c.IsSet("json") {
		w.out.Linef(report.Bold, "This was a dry run. To make the change, run it again with %s.", strings.Join(flags, " "))
		return
	}
	w.out.Line(report.Bold, "This was a dry run. To make the change:")
	w.out.Line(report.Cyan, "  "+words.Command(append([]string{"stack-doctor"}, args...)...))
}

// finish flushes the report, and keeps the more important of two errors.
func (w *writer) finish(err error) error {
	if flushErr := w.out.Flush(); flushErr != nil && (err == nil || errors.Is(err, errFindings)) {
		return flushErr
	}
	return err
}

// apply runs one operation on the state that the command line names, all the way along the write path.
func (p *program) apply(c *cli.Context, files []string, operation func(*snapshot.Snapshot) (surgery.Outcome, error)) error {
	w, err := p.newWriter(c)
	if err != nil {
		return err
	}
	in, err := p.loadOne(c, files)
	if err != nil {
		return err
	}
	outcome, err := operation(in.state)
	if err != nil {
		return named(in.Name, err)
	}
	ch, err := w.plan(in, outcome)
	if err != nil {
		return err
	}
	w.out.Line(report.Bold, in.heading())
	w.show(ch)
	return w.finish(w.commit(ch))
}
