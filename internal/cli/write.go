package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/commit"
	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/change/edit"
	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A writer takes a command through package commit, and puts what happens into words.
//
// A command loads its input, has the writer plan the result, shows the change, commits it, and ends with finish.
// A dry run takes the same steps; only commit differs, and prints how to start the real run.
type writer struct {
	*program
	opts     writeOptions
	evidence fleet.Evidence
	// out takes the report. It is standard error if the result itself goes to standard output.
	out *report.Printer
	// abort is closed when the user gives up on an import that has begun.
	abort chan struct{}
}

// A change is a planned result for one state, with what there is to say about it.
type change struct {
	*input
	*commit.Change
	// donor is another state that values were taken from, whose secrets must stay hidden too.
	donor *snapshot.Snapshot
	notes []string
	// fixed are the findings that the change repairs, if it was made by fix.
	fixed []doctor.Finding
	// errorsLeft counts the errors that fix leaves in the result, and errorsIgnored those beside them that are ignored.
	errorsLeft, errorsIgnored int
	// file is where the result goes, or in a dry run would go. It is empty for a live stack or standard output.
	file string
	// inPlace is set if the result replaces the input.
	inPlace bool
	// digests are those of the original and the result, for the import and the undo of a file.
	digests func() (before, after string)
}

func (ch *change) isLive() bool { return ch.Stack != "" && ch.file == "" && ch.inPlace }

func (p *program) newWriter(ctx context.Context, opts writeOptions) (*writer, error) {
	if opts.writesLive() && !opts.yes && !p.canAsk() {
		return nil, errors.New("cannot ask for confirmation without a terminal; pass --yes to change the stack anyway")
	}
	evidence, err := p.loadEvidence(ctx, opts.inputOptions)
	if err != nil {
		return nil, err
	}
	reportTo := p.stdout
	if opts.toStdout() || opts.summaryAsJSON {
		reportTo = p.stderr
	}
	out := newPrinter(reportTo, opts.verbose)
	return &writer{program: p, opts: opts, evidence: evidence, out: out, abort: make(chan struct{})}, nil
}

// loadInput reads the one state that is to be changed.
func (w *writer) loadInput(ctx context.Context) (*input, error) {
	in, err := w.loadOne(ctx, w.opts.inputOptions)
	if err != nil {
		return nil, err
	}
	w.warnOfUnreadPipe(in)
	return in, nil
}

// warnOfUnreadPipe speaks up if ./state.json is taken instead of a pipe: the user may mean another state.
func (w *writer) warnOfUnreadPipe(in *input) {
	isDefaultFile := len(w.opts.files) == 0 && in.Path != "" && in.info != nil
	if !isDefaultFile || !w.hasUnreadPipe() {
		return
	}
	age := "That file was written at " + in.info.ModTime().UTC().Format(time.RFC3339)
	if updated := in.state.WrittenAt(); !updated.IsZero() {
		age += ", and its last update was at " + updated.UTC().Format(time.RFC3339)
	}
	w.warn(fmt.Sprintf("the pipe on standard input is not read: --write with no file means ./%s. %s. "+
		"To work on the pipe, use -o FILE.", in.Path, age))
}

// policy returns what the user has said about replacing the input with after.
func (w *writer) policy(in *input, after *snapshot.Snapshot, scan doctor.Options) commit.Policy {
	policy := commit.Policy{
		Evidence:         scan,
		AllowNullSecrets: w.opts.allowsNullSecrets(),
		DropPending:      w.opts.dropPending,
		AsCheckpoint:     w.opts.asCheckpoint,
	}
	if w.opts.verify {
		tool := w.pulumi(w.opts.cwd)
		tool.Mask = mask.New(in.state, after)
		policy.Previewer = previewer{tool, in.Stack}
	}
	return policy
}

// An operation maps a state to a new one. An error is a refusal.
type operation func(*snapshot.Snapshot) (edit.Outcome, error)

// planOperation runs an operation in memory, and plans its result.
func (w *writer) planOperation(ctx context.Context, in *input, op operation) (*change, error) {
	result, err := op(in.state)
	if err != nil {
		return nil, named(in.Name, err)
	}
	ch, err := w.plan(ctx, in, commit.Edit{After: result.State}, w.evidence.Options(in.state))
	if err != nil {
		return nil, err
	}
	ch.donor, ch.notes = result.Donor, result.Notes
	return ch, nil
}

// plan plans the result of an edit, of which the caller gives only After and its findings. A refusal is an error in a
// real run. A dry run gets the change all the same, so that it can be shown first.
func (w *writer) plan(ctx context.Context, in *input, result commit.Edit, scan doctor.Options) (*change, error) {
	ch := &change{input: in}
	to, err := w.chooseDestination(ch, result.After)
	if err != nil {
		return nil, named(in.Name, err)
	}
	ch.digests = sync.OnceValues(func() (string, string) { return diff.Digests(in.state, result.After) })
	if !w.opts.dryRun() && !ch.isLive() {
		go ch.digests() // on a large state they take as long as the report and the disk
	}
	result.Original, result.Before, result.InPlace = in.data, in.state, ch.inPlace
	ch.Change, err = commit.Plan(ctx, result, to, w.policy(in, result.After, scan))
	if err != nil {
		return nil, named(in.Name, err)
	}
	if ch.Refusal != nil && !w.opts.dryRun() {
		return nil, w.refusal(ch)
	}
	return ch, nil
}

// chooseDestination returns the store that gets the result, and records it in the change. For a dry run it is where
// the printed command would write.
func (w *writer) chooseDestination(ch *change, after *snapshot.Snapshot) (store.Store, error) {
	switch {
	case w.opts.toStdout():
		return store.Stream{Writer: w.stdout}, nil
	case w.opts.output != "":
		ch.file, ch.inPlace = w.opts.output, ch.isAt(w.opts.output)
	case ch.Stack != "":
		ch.inPlace = true
		return w.liveStack(ch.Stack, after), ch.checkStaysInItsStack(after)
	case w.opts.write && !ch.isFile():
		return nil, errors.New("--write needs a regular file; use -o FILE")
	case w.opts.write || ch.isFile() && ch.isRewritable(w.opts.asCheckpoint):
		ch.file, ch.inPlace = ch.Path, true
	default:
		ch.file = outputFor(ch.Path)
	}
	if w.opts.asCheckpoint {
		return store.NewCheckpoint(ch.file, store.PlaceOf(after)), nil
	}
	return store.File{Path: ch.file}, nil
}

// isRewritable reports whether the result can take the place of the input's file.
func (in *input) isRewritable(asCheckpoint bool) bool {
	if asCheckpoint {
		return !jsonscan.Compressed(in.data)
	}
	return in.state.Rewritable()
}

// checkStaysInItsStack refuses to restack a live stack to any name but its own.
func (in *input) checkStaysInItsStack(after *snapshot.Snapshot) error {
	place := store.PlaceOf(after)
	isOwnPlace := in.Place.Project != "" && !in.Place.Other(place)
	if isOwnPlace || !movesToNewStack(in.state, after) {
		return nil
	}
	return fmt.Errorf("the result belongs in the stack %s, and not in this one. "+
		"Use -o FILE, which prints the commands that create that stack", place)
}

// isAt reports whether a path leads to the file that the input was read from.
func (in *input) isAt(path string) bool {
	info, err := os.Stat(path)
	return err == nil && in.info != nil && os.SameFile(info, in.info)
}

// liveStack returns the stack that a state is to be imported into.
func (w *writer) liveStack(name string, next *snapshot.Snapshot) *store.Stack {
	tool := w.pulumi(w.opts.cwd)
	tool.Warn, tool.Abort, tool.Mask = w.warn, w.abort, mask.New(next)
	return &store.Stack{CLI: tool, Name: name, Project: next.Project}
}

// show prints the state's heading, the diff and what goes with it.
func (w *writer) show(ch *change) {
	w.out.Line(report.Bold, ch.heading())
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
		prose, list, _ := strings.Cut(note, "\n") // a list has a line for each resource
		w.out.Paragraph("", w.opts.stackOf(ch.input).Prose(prose))
		for line := range strings.Lines(list) {
			w.out.Line(report.Plain, strings.TrimSuffix(line, "\n"))
		}
	}
	if !w.opts.asCheckpoint {
		w.showPending(ch.input, ch.After, ch.Findings)
	}
}

// commit writes a change that has been shown, or in a dry run says how to.
func (w *writer) commit(ctx context.Context, ch *change) error {
	w.out.Blank()
	switch {
	case w.opts.dryRun():
		return w.describeDryRun(ch)
	case !ch.Needed():
		w.showNoChange(ch, "Nothing to change: "+ch.Name+" is left as it is.")
		return nil
	case ch.isLive():
		if err := w.ask(ctx, ch); err != nil {
			return err
		}
		_, err := w.commitLive(ctx, ch)
		return err
	}
	// The report comes first: if it cannot be written, nothing else is.
	if err := w.out.Flush(); err != nil {
		return err
	}
	return w.commitFile(ctx, ch)
}

// showNoChange ends a run that has nothing to write. If errors remain, it must not read as if all were well.
func (w *writer) showNoChange(ch *change, ifHealthy string) {
	left := ch.errorsLeft + ch.errorsIgnored
	if left == 0 {
		w.out.Line(report.Bold, ifHealthy)
		return
	}
	w.out.Linef(report.Bold, "No repair was made: %s still has %s.", ch.Name, words.Count(left, "error"))
}

// finish flushes the report. A failure to do so is the result, unless err is a failure already.
func (w *writer) finish(err error) error {
	flushErr := w.out.Flush()
	if flushErr != nil && (err == nil || errors.Is(err, errFindings)) {
		return flushErr
	}
	return err
}

// apply runs one operation on one state, all the way along the write path.
func (p *program) apply(ctx context.Context, opts writeOptions, op operation) error {
	w, err := p.newWriter(ctx, opts)
	if err != nil {
		return err
	}
	in, err := w.loadInput(ctx)
	if err != nil {
		return err
	}
	ch, err := w.planOperation(ctx, in, op)
	if err != nil {
		return err
	}
	w.show(ch)
	return w.finish(w.commit(ctx, ch))
}
