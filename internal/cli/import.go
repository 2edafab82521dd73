package cli

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/commit"
	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
	"github.com/stack-doctor/stack-doctor/repair"
	"github.com/stack-doctor/stack-doctor/state"
)

func (p *program) importCommand() *cli.Command {
	flags := []cli.Flag{
		textFlag("base", "go ahead if the stack still has this `DIGEST`, which printed imports and undos carry"),
		boolFlag("discard-newer", "go ahead although the stack may hold newer work than the file"),
		boolFlag("check", "only check that the stack still has the digest of --base"),
		writeFlag(), verboseFlag(), skipNullSecretsFlag(), configFlag(),
	}
	return &cli.Command{
		Name: "import", Usage: "put a state into a stack, unless that would lose newer work", ArgsUsage: "FILE --stack NAME",
		Description: help("It is `pulumi stack import` with a guard, for any file that scan reads. It refuses another project's "+
			"or stack's state, one that Pulumi would refuse, and every difference from the stack that may be newer work. "+
			"It also works over a checkpoint that Pulumi cannot load. It is a dry run unless given --write.",
			"stack-doctor import state.json --stack dev\nstack-doctor import backup.json.gz --stack dev --discard-newer --write",
			writeExitCodes),
		Flags:  append(flags, liveWriteFlags()...),
		Action: p.importState,
	}
}

var digestForm = regexp.MustCompile(fmt.Sprintf(`^[0-9a-f]{%d}$`, diff.DigestLength))

func checkImportFlags(c *cli.Context) error {
	names, err := stacks(c, nil)
	base := c.String("base")
	switch {
	case err != nil:
		return err
	case len(names) != 1:
		return errors.New("import needs one --stack, the stack that gets the state")
	case c.Bool("check") && (base == "" || c.Bool("write")):
		return errors.New("--check needs --base, and takes no --write")
	}
	return nil
}

func (p *program) importState(c *cli.Context) error {
	files, err := operands(c, 1, 1)
	if err == nil {
		err = checkImportFlags(c)
	}
	if err != nil {
		return err
	}
	w, err := p.newWriter(c)
	if err != nil {
		return err
	}
	file, err := load(c.Context, p.fileSource(files[0]))
	if err != nil {
		return err
	}
	stack := w.liveStack(c.StringSlice("stack")[0], file.state)
	stack.EvenUnloadable = true
	live, err := w.loadEvenUnloadable(stack)
	if err != nil {
		return err
	}
	if c.Bool("check") {
		return w.finish(w.checkBase(file, live))
	}
	return w.finish(w.importInto(stack, file, live))
}

// loadEvenUnloadable reads a stack. Its state is nil if neither Pulumi nor stack-doctor can read the checkpoint.
func (w *writer) loadEvenUnloadable(stack *store.Stack) (*input, error) {
	source := stackSource(stack.CLI, stack.Name)
	source.Read = stack.Read
	live, err := load(w.c.Context, source)
	if read, reason := stack.Unloadable(); reason != nil && (live.data != nil || !read && w.c.Err() == nil) {
		w.out.Error("Pulumi cannot load the stack's checkpoint:", reason)
		w.out.Blank()
		return live, nil
	}
	return live, err
}

func (w *writer) importInto(stack *store.Stack, file, live *input) error {
	options := w.known.options(file.state)
	request := commit.Import{
		State: file.state, Held: live.data, Current: live.state, Place: live.Place,
		Expected: w.expects(stack, file, live), DiscardNewer: w.c.Bool("discard-newer"),
	}
	request.Unexpected = w.c.IsSet("base") && !request.Expected
	request.Previous, _ = snapshot.Parse(stack.Previous()) // what cannot be read is not compared
	planned, differences, err := commit.PlanImport(request, stack, w.policy(live, file.state, options))
	if err != nil {
		return fmt.Errorf("%s: %w. Nothing was changed.\nName the stack %s, in the directory of the project %s or with --cwd. "+
			"To move a state to another stack, use `stack-doctor edit restack`", live.Name, err, file.state.Stack, file.state.Project)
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
		w.showBase(request)
		return w.refusal(ch)
	case live.state != nil && len(live.state.Pending) > 0:
		w.showPending(live, live.state, guard.Scan(live.state, doctor.Options{}))
	case len(file.state.Pending) > 0:
		w.out.Linef(report.Yellow, "Import leaves out the file's %s.", words.Count(len(file.state.Pending), "pending operation"))
	}
	return w.commit(ch)
}

func (w *writer) showErrors(file *input, findings []doctor.Finding) {
	count := fleet.Count(findings).Errors
	if count == 0 {
		return
	}
	w.out.Blank()
	w.out.Linef(report.Yellow, "The file has %s. Scan it to see what is wrong.", words.Count(count, "error"))
	if file.isFile() {
		w.out.Line(report.Cyan, "  "+file.target(w.c).Line(suggest.Doctor("scan")))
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

// showBase says why --base did not let the import go ahead.
func (w *writer) showBase(request commit.Import) {
	base := w.c.String("base")
	switch {
	case base == "" || request.Expected || request.Current == nil:
	case !digestForm.MatchString(base):
		w.out.Linef(report.Yellow, "--base is not a digest, which has %d hex digits. Copy the whole command again.", diff.DigestLength)
	default:
		w.out.Line(report.Yellow, "The stack does not hold the state that this command was printed for.")
	}
}

// checkBase is the guard alone, for a state that only a forced import takes.
func (w *writer) checkBase(file, live *input) error {
	if live.state != nil && diff.Digest(live.state) == w.c.String("base") {
		if len(live.state.Pending) > 0 && !w.c.Bool("drop-pending") {
			return w.refusal(&change{input: live, Change: &commit.Change{Before: live.state, Refusal: commit.ErrPending}})
		}
		w.out.Line(report.Bold, live.Name+" holds the state that was expected.")
		return nil
	}
	w.showDifferences(file, live, commit.Compare(live.state, file.state))
	return fmt.Errorf("%s: it does not hold the state that this command was printed for, so importing %s may lose newer work. "+
		"Nothing was changed", live.Name, file.Name)
}

// expects reports whether the file is known to have been made from what the stack holds.
func (w *writer) expects(stack *store.Stack, file, live *input) bool {
	if live.state == nil {
		return false
	}
	base, digest := w.c.String("base"), diff.Digest(live.state)
	if base == "" {
		return isRepairOf(live.state, file.state, w.known.options(live.state))
	}
	return base == digest || commit.EditedFrom(file.Path, file.state, stack.BackupStem(), base, digest)
}

// isRepairOf reports whether a state is exactly what the safe fixes make of another.
func isRepairOf(damaged, repaired *snapshot.Snapshot, evidence doctor.Options) bool {
	result, err := repair.Fix((*state.State)(damaged.Handle()), repair.Options{Evidence: evidence})
	return err == nil && diff.Digest(snapshot.Of(result.State)) == diff.Digest(repaired)
}
