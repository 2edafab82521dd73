package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/commit"
	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var importHelp = help{
	about: []string{
		"This is `pulumi stack import` with safety checks, for any file that scan reads. It refuses the state of " +
			"another project or stack, a state that Pulumi would refuse, and a file that may lack newer work in the " +
			"stack. It also works when Pulumi cannot load the stack's checkpoint.",
		"Without --write this is a dry run: it shows the change, and writes nothing.",
		liveWriteHelp,
	},
	examples: []string{
		"stack-doctor import state.json --stack dev",
		"stack-doctor import backup.json.gz --stack dev --discard-newer --write",
	},
	exits: writeExits,
}

func (p *program) importCommand() *cli.Command {
	flags := []cli.Flag{
		textFlag("base", "go ahead if the stack's state still has this `DIGEST`; printed imports and undos include it"),
		boolFlag("discard-newer", "go ahead although the stack may hold newer work than the file"),
		boolFlag("check", "import nothing; only check that the stack still has the digest of --base"),
		writeFlag(),
		verboseFlag(),
	}
	return &cli.Command{
		Name:        "import",
		Usage:       "put a state into a stack, unless that would lose newer work",
		ArgsUsage:   "FILE --stack NAME",
		Description: importHelp.String(),
		Flags:       slices.Concat(flags, guardFlags(), stackFlags(), liveWriteFlags()),
		Action:      action(readImportOptions, p.runImport),
	}
}

type importOptions struct {
	writeOptions
	file         string
	base         string
	discardNewer bool
	checkOnly    bool
}

func readImportOptions(c *cli.Context) (importOptions, error) {
	files, err := operands(c, 1, 1)
	if err != nil {
		return importOptions{}, err
	}
	input, err := readInputOptions(c, nil)
	if err != nil {
		return importOptions{}, err
	}
	opts := importOptions{
		file:         files[0],
		base:         c.String("base"),
		discardNewer: c.Bool("discard-newer"),
		checkOnly:    c.Bool("check"),
	}
	switch {
	case !input.isLive():
		return opts, errors.New("import needs one --stack, the stack that gets the state")
	case opts.checkOnly && (opts.base == "" || c.Bool("write")):
		return opts, errors.New("--check needs --base, and takes no --write")
	}
	opts.writeOptions, err = readWriteOptions(c, input)
	return opts, err
}

func (p *program) runImport(ctx context.Context, opts importOptions) error {
	w, err := p.newWriter(ctx, opts.writeOptions)
	if err != nil {
		return err
	}
	file, err := load(ctx, p.fileSource(opts.file))
	if err != nil {
		return err
	}
	if file.state.Redacted {
		return fmt.Errorf("%s: %w. Nothing was changed", file.Name, snapshot.ErrRedacted)
	}
	stack := w.liveStack(opts.stacks[0], file.state)
	stack.EvenUnloadable = true
	live, err := w.loadEvenUnloadable(ctx, stack)
	if err != nil {
		return err
	}
	if opts.checkOnly {
		return w.finish(w.checkBase(opts.base, file, live))
	}
	return w.finish(w.importInto(ctx, opts, stack, file, live))
}

// loadEvenUnloadable reads a stack. Its state is nil if neither Pulumi nor stack-doctor can read the checkpoint.
func (w *writer) loadEvenUnloadable(ctx context.Context, stack *store.Stack) (*input, error) {
	source := fleet.Stack(stack.CLI, stack.Name)
	source.Read = stack.Read
	live, err := load(ctx, source)
	foundCheckpoint, reason := stack.Unloadable()
	isOutOfReach := !foundCheckpoint && ctx.Err() == nil
	if reason == nil || live.data == nil && !isOutOfReach {
		return live, err
	}
	w.out.Error("Pulumi cannot load the stack's checkpoint:", reason)
	w.out.Blank()
	return live, nil
}

func (w *writer) importInto(ctx context.Context, opts importOptions, stack *store.Stack, file, live *input) error {
	origin := fleet.ImportFile{State: file.state, Path: file.Path, Base: opts.base}
	expected := origin.MadeFrom(live.state, stack, w.evidence)
	request := commit.Import{
		State: file.state, Held: live.data, Current: live.state, Place: live.Place,
		Expected: expected, Unexpected: opts.base != "" && !expected, DiscardNewer: opts.discardNewer,
	}
	_, unloadable := stack.Unloadable()
	request.Unloadable = unloadable != nil
	request.Previous, _ = snapshot.Parse(stack.Previous()) // what cannot be read is not compared
	policy := w.policy(live, file.state, w.evidence.Options(file.state))
	planned, differences, err := commit.PlanImport(request, stack, policy)
	if err != nil {
		return fmt.Errorf("%s: %w. Nothing was changed.\n"+
			"This file belongs in the stack %s. Run the command in the directory of the project %s, or pass that "+
			"directory with --cwd. To move a state to another stack, use `stack-doctor edit restack`",
			live.Name, err, file.state.Stack, file.state.Project)
	}
	ch := &change{input: live, Change: planned, inPlace: true}
	w.showDifferences(file, live, differences)
	w.showErrors(file, ch.Findings)
	switch {
	case !ch.Needed():
		w.out.Blank()
		w.out.Line(report.Bold, "Nothing to change: "+live.Name+" already holds this state.")
		return nil
	case ch.Refusal != nil:
		if request.Unexpected && live.state != nil {
			w.showWrongBase(opts.base)
		}
		return w.refusal(ch)
	case live.state != nil && len(live.state.Pending) > 0:
		w.showPending(live, live.state, w.evidence.Findings(live.state))
	case len(file.state.Pending) > 0:
		pending := words.Count(len(file.state.Pending), "pending operation")
		w.out.Linef(report.Yellow, "Import leaves out the file's %s.", pending)
	}
	return w.commit(ctx, ch)
}

func (w *writer) showErrors(file *input, findings []doctor.Finding) {
	count := fleet.Count(findings).Errors
	if count == 0 {
		return
	}
	w.out.Blank()
	w.out.Linef(report.Yellow, "The file has %s. Scan it to see what is wrong.", words.Count(count, "error"))
	if file.isFile() {
		w.out.Line(report.Cyan, "  "+w.opts.targetOf(file).Line(suggest.Doctor("scan")))
	}
}

func (w *writer) showDifferences(file, live *input, differences commit.Differences) {
	heading := live.Name + ": cannot be read"
	if live.state != nil {
		heading = live.heading()
	}
	w.out.Line(report.Bold, "--- "+heading)
	w.out.Line(report.Bold, "+++ "+file.heading())
	w.out.Blank()
	w.out.ImportDifferences(differences)
}

var digestForm = regexp.MustCompile(fmt.Sprintf(`^[0-9a-f]{%d}$`, diff.DigestLength))

// showWrongBase says why --base did not let the import go ahead.
func (w *writer) showWrongBase(base string) {
	if digestForm.MatchString(base) {
		w.out.Line(report.Yellow, "The stack does not hold the state that this command was printed for.")
		return
	}
	w.out.Linef(report.Yellow, "--base must be a digest of %d hex digits. Copy the whole command again.",
		diff.DigestLength)
}

// checkBase is the guard without the import. It runs before Pulumi's forced import of a state that the guard refuses.
func (w *writer) checkBase(base string, file, live *input) error {
	if live.state == nil || diff.Digest(live.state) != base {
		w.showDifferences(file, live, commit.Compare(live.state, file.state))
		return fmt.Errorf("%s: it does not hold the state that this command was printed for, "+
			"so importing %s may lose newer work. Nothing was changed", live.Name, file.Name)
	}
	if len(live.state.Pending) > 0 && !w.opts.dropPending {
		return w.refusal(&change{input: live, Change: &commit.Change{Before: live.state, Refusal: commit.ErrPending}})
	}
	w.out.Line(report.Bold, live.Name+" holds the state that was expected.")
	return nil
}
