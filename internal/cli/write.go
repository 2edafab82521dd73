package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/commit"
	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/change/edit"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
)

// A writer takes a command through package commit: it reads the flags, and puts what happens into words.
type writer struct {
	*program
	c     *cli.Context
	out   *report.Printer
	known evidence

	write, verify     bool
	nullSecretsWaived bool
	output            string
	// abort is closed when the user gives up on an import that has begun.
	abort chan struct{}
}

// A change is a planned result for one state, with what there is to say about it.
type change struct {
	*input
	*commit.Change
	donor *snapshot.Snapshot
	notes []string
	fixed []doctor.Finding // by fix
	// file is where the result goes, or in a dry run would go. It is empty for a live stack or standard output.
	file    string
	inPlace bool
	// digests are those of the original and the result, for the import and the undo of a file.
	digests func() (before, after string)
}

func (p *program) newWriter(c *cli.Context) (*writer, error) {
	w := &writer{
		program: p, c: c, abort: make(chan struct{}),
		write: c.Bool("write"), verify: c.Bool("verify"), output: c.String("output"),
	}
	skipped, err := checkIDs(c, "skip")
	w.nullSecretsWaived = slices.Contains(skipped, checkid.SecretNull)
	live := len(c.StringSlice("stack")) > 0
	switch {
	case err != nil:
		return nil, err
	case w.write && w.output != "":
		return nil, errors.New("give --write or -o, not both")
	case w.verify && (!live || !w.write):
		return nil, errors.New("--verify previews a live stack before and after the change, so it needs --stack and --write")
	case live && w.write && !c.Bool("yes") && !isTerminal(p.stdin):
		return nil, errors.New("there is no terminal to ask on; pass --yes to change a live stack without being asked")
	}
	w.out = newPrinter(p.stdout, c.Bool("verbose"))
	if w.toStdout() {
		w.out = newPrinter(p.stderr, c.Bool("verbose"))
	}
	w.known, err = p.loadEvidence(c)
	return w, err
}

func (w *writer) toStdout() bool { return w.output == "-" || w.output == "/dev/stdout" }

func (w *writer) dryRun() bool { return !w.write && w.output == "" }

// loadOne also says so when a pipe is passed over: the user is about to repair some other state than they think.
func (w *writer) loadOne(files []string) (*input, error) {
	in, err := w.program.loadOne(w.c, files)
	if err == nil && len(files) == 0 {
		w.warnOfUnreadPipe(in)
	}
	return in, err
}

func (w *writer) warnOfUnreadPipe(in *input) {
	if in.Path == "" || in.info == nil || !w.piped() {
		return
	}
	written := in.info.ModTime().UTC().Format(time.RFC3339)
	if updated, err := time.Parse(time.RFC3339, in.state.Section("manifest").Get("time").Text()); err == nil && !updated.IsZero() {
		written += ", and whose last update was at " + updated.UTC().Format(time.RFC3339)
	}
	w.warn(fmt.Sprintf("the pipe on standard input is not read: --write with no file means ./%s, which was written at %s. "+
		"To work on the pipe, use -o FILE.", in.Path, written))
}

func (w *writer) policy(in *input, after *snapshot.Snapshot, evidence doctor.Options) commit.Policy {
	policy := commit.Policy{Evidence: evidence, AllowNullSecrets: w.nullSecretsWaived, DropPending: w.c.Bool("drop-pending")}
	if w.verify {
		tool := w.pulumi(w.c)
		tool.Mask = mask.New(in.state, after)
		policy.Previewer = previewer{tool, in.Stack}
	}
	return policy
}

// planOutcome plans the result of an operation.
func (w *writer) planOutcome(in *input, outcome edit.Outcome) (*change, error) {
	ch, err := w.plan(in, commit.Edit{After: outcome.State}, w.known.options(in.state))
	if err != nil {
		return nil, err
	}
	ch.donor, ch.notes = outcome.Donor, outcome.Notes
	return ch, nil
}

// plan plans an edit for where the flags send it. In a dry run that is where the command that it prints would.
func (w *writer) plan(in *input, edit commit.Edit, evidence doctor.Options) (*change, error) {
	ch := &change{input: in}
	var to store.Store
	switch {
	case w.toStdout():
		to = store.Stream{Writer: w.stdout}
	case w.output != "":
		info, err := os.Stat(w.output)
		ch.file, ch.inPlace = w.output, err == nil && in.info != nil && os.SameFile(info, in.info)
	case in.Stack != "":
		to, ch.inPlace = w.liveStack(in.Stack, edit.After), true
	case w.write && !in.isFile():
		return nil, named(in.Name, errors.New("--write needs a regular file; use -o FILE"))
	case w.write || in.isFile() && in.state.Rewritable():
		ch.file, ch.inPlace = in.Path, true
	default:
		ch.file = outputFor(in.Path)
	}
	if ch.file != "" {
		to = store.File{Path: ch.file}
	}
	ch.digests = sync.OnceValues(func() (string, string) { return diff.Digests(in.state, edit.After) })
	if !w.dryRun() && !ch.isLive() {
		go ch.digests() // on a large state they take as long as the report and the disk
	}
	edit.Original, edit.Before, edit.InPlace = in.data, in.state, ch.inPlace
	var err error
	if ch.Change, err = commit.Plan(w.c.Context, edit, to, w.policy(in, edit.After, evidence)); err != nil {
		return nil, named(in.Name, err)
	}
	if ch.Refusal != nil && !w.dryRun() {
		return nil, w.refusal(ch)
	}
	return ch, nil
}

// liveStack returns the stack that a state is to be imported into.
func (w *writer) liveStack(name string, next *snapshot.Snapshot) *store.Stack {
	tool := w.pulumi(w.c)
	tool.Warn, tool.Abort, tool.Mask = w.warn, w.abort, mask.New(next)
	return &store.Stack{CLI: tool, Name: name, Project: next.Project}
}

func (ch *change) isLive() bool { return ch.Stack != "" && ch.file == "" && ch.inPlace }

// show writes the diff and what goes with it.
func (w *writer) show(ch *change) {
	understated := ch.state.Understated
	if ch.Edited() || understated != nil {
		w.out.Blank()
	}
	if understated != nil {
		w.out.Line(report.Red, "- version: "+understated.Stated.Raw)
		w.out.Linef(report.Green, "+ version: %d", ch.After.Version)
	}
	if ch.Edited() {
		w.out.Edits(diff.Edits(ch.state, ch.After), ch.donor)
	}
	if len(ch.notes) > 0 {
		w.out.Blank()
	}
	for _, note := range ch.notes {
		w.out.Paragraph("", w.stackOf(ch.input).Prose(note))
	}
	w.showPending(ch.input, ch.After, ch.Findings)
}

// commit writes a change that has been shown, or says how to.
func (w *writer) commit(ch *change) error {
	w.out.Blank()
	switch {
	case w.dryRun():
		return w.describeDryRun(ch)
	case !ch.Needed():
		w.out.Line(report.Bold, "Nothing to change: "+ch.Name+" is left as it is.")
		return nil
	case ch.isLive():
		if err := w.ask(ch); err != nil {
			return err
		}
		_, err := w.commitLive(ch)
		return err
	}
	// The report comes first: if it cannot be written, nothing else is.
	if err := w.out.Flush(); err != nil {
		return err
	}
	return w.commitFile(ch)
}

// finish flushes the report, and keeps the more important of two errors.
func (w *writer) finish(err error) error {
	if flushErr := w.out.Flush(); flushErr != nil && (err == nil || errors.Is(err, errFindings)) {
		return flushErr
	}
	return err
}

// apply runs one operation on the state that the command line names, all the way along the write path.
func (p *program) apply(c *cli.Context, files []string, operation func(*snapshot.Snapshot) (edit.Outcome, error)) error {
	w, err := p.newWriter(c)
	if err != nil {
		return err
	}
	in, err := w.loadOne(files)
	if err != nil {
		return err
	}
	outcome, err := operation(in.state)
	if err != nil {
		return named(in.Name, err)
	}
	ch, err := w.planOutcome(in, outcome)
	if err != nil {
		return err
	}
	w.out.Line(report.Bold, in.heading())
	w.show(ch)
	return w.finish(w.commit(ch))
}
