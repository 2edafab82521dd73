package cli

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/diagnose"
	"github.com/stack-doctor/stack-doctor/internal/explain/gate"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/store/process"
	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

var explainHelp = help{
	about: []string{
		"Traces every replacement and deletion in a preview to its cause: a real change, damage in the state, or a " +
			"value that the preview cannot know yet. It also gives the cause and the cure of Pulumi's error " +
			"messages, in a run that failed or pasted by themselves.",
		"PREVIEW is a file, or - for a pipe. It holds the JSON or the text that Pulumi prints for preview, up, " +
			"refresh or destroy: a whole CI log, a pull request's comment, or a part pasted from a chat. JSON gives " +
			"the most exact answer. --state or --stack adds the state, which makes any answer more exact.",
		"With --stack and no PREVIEW, it runs the preview itself, and passes any flags after -- to `pulumi preview`. " +
			"With no input at all, in a project's directory, it does that for the selected stack.",
		"With `--format migration`, it writes the file for `stack-doctor migrate` that gives renamed and moved " +
			"resources their new URNs. What is not certain is a comment in that file.",
		"As a gate, --fail-on says what makes the exit code 1. `any` is every replacement and deletion. `data` is " +
			"one of anything that holds data or is protected, but for a retained delete, and any hazard. `damage` " +
			"is one that a repair of the state avoids. A failed or partial preview never passes. " +
			"It uses the allow, holdsData and autonamed of the nearest .stack-doctor.yaml.",
	},
	examples: []string{
		"stack-doctor explain --stack dev",
		"stack-doctor explain --stack dev -- --refresh",
		"stack-doctor explain ci.log --state state.json",
		"stack-doctor explain up.log --stack dev",
		"stack-doctor explain --stack prod --fail-on data --format markdown",
		"stack-doctor explain --stack prod --format html > preview.html",
		"stack-doctor explain --stack dev --format migration > refactor.yaml",
	},
	exits: exits{
		ok: "nothing that --fail-on names is replaced or deleted",
		findings: "something like that is, or would be if it were not protected; " +
			"or the input is a known error message alone",
		trouble: "the run failed, or is too incomplete to tell, or the command could not run",
	},
}

func (p *program) explainCommand() *cli.Command {
	flags := []cli.Flag{
		textFlag("state", "the `FILE` with the stack's export; it makes the answers more exact"),
		formatFlag(formatText, formatJSON, formatMarkdown, formatHTML, formatSARIF, formatMigration),
		choicesFlag("fail-on", "exit 1 for this `KIND` of replacement or deletion",
			string(gate.Any), string(gate.Data), string(gate.Damage), string(gate.Never)),
		configFlag(),
		verboseFlag(),
	}
	return &cli.Command{
		Name:        "explain",
		Usage:       "say why a preview replaces or deletes resources, or why a run failed",
		ArgsUsage:   "[PREVIEW] [-- PULUMI-FLAGS]",
		Description: explainHelp.String(),
		Flags:       slices.Concat(flags, stackFlags()),
		Action:      action(p.readExplainOptions, p.runExplain),
	}
}

type explainOptions struct {
	inputOptions
	planFile    string // "-" for standard input; empty if explain runs the preview
	stateFile   string
	pulumiFlags []string
	// failOn is nil if the flag is not given.
	failOn  []gate.Rule
	format  string
	verbose bool
	// digest is that of the state, once that is loaded.
	digest func() string
}

func (p *program) readExplainOptions(c *cli.Context) (explainOptions, error) {
	files, err := operands(c, 0, 1)
	if err != nil {
		return explainOptions{}, err
	}
	opts := explainOptions{
		stateFile:   c.String("state"),
		pulumiFlags: p.line.forPulumi,
		format:      c.String("format"),
		verbose:     c.Bool("verbose"),
	}
	opts.stacks, opts.cwd, opts.configFile = readValues(c, "stack"), c.String("cwd"), c.String("config")
	for _, rule := range c.StringSlice("fail-on") {
		opts.failOn = append(opts.failOn, gate.Rule(rule))
	}
	asksForPreview := opts.isLive() || opts.pulumiFlags != nil
	switch {
	case len(files) > 0:
		opts.planFile = files[0]
	case !asksForPreview && opts.stateFile != "-" && p.hasUnreadPipe():
		opts.planFile = "-"
	}
	return opts, opts.validate()
}

const needsPreview = "explain needs a preview: name a file with what `pulumi preview` printed, pipe that in, " +
	"or pass --stack NAME in the project's directory"

func (o explainOptions) validate() error {
	switch {
	case o.isLive() && o.stateFile != "":
		return errors.New("give --stack or --state, not both: with --stack, explain exports the state itself")
	case slices.Contains(o.failOn, gate.Never) && len(o.failOn) > 1:
		return errors.New("--fail-on never goes with no other --fail-on")
	case o.planFile == "" && o.stateFile != "":
		return errors.New(needsPreview)
	case o.planFile != "" && o.pulumiFlags != nil:
		return errors.New("the flags after -- are for a preview that explain runs itself, and not for a file")
	}
	return cmp.Or(o.checkCwd(o.isLive() || o.planFile == ""), checkPulumiFlags(o.pulumiFlags))
}

func (p *program) runExplain(ctx context.Context, opts explainOptions) error {
	settings, err := p.openExplainConfig(opts)
	if err != nil {
		return err
	}
	tool := p.pulumi(opts.cwd)
	if opts.planFile == "" && !opts.isLive() {
		stack, err := p.selectedStack(ctx, tool)
		if err != nil {
			return err
		}
		opts.stacks = []string{stack}
	}
	readLog := p.openLog(ctx, opts.planFile)
	in, unloadable, err := p.loadExplainedState(ctx, opts)
	if err != nil {
		return err
	}
	if in.state != nil {
		tool.Mask = mask.New(in.state)
	}
	opts.digest = digestAhead(in)
	plan, err := p.loadPlan(ctx, opts, readLog, in, tool)
	if err != nil {
		return err
	}
	if unloadable != nil && opts.planFile != "" { // a preview of our own has failed on it too
		plan.AddFailure(preview.FailedToStart(unloadable.Messages()).Failure.Messages)
	}
	evidence := opts.evidenceOf(in, settings)
	traced, err := explain.Explain(plan.Preview, in.state, evidence.Options)
	if err != nil {
		return named(plan.source.Name, err)
	}
	evidence.Traced = traced.Causes
	messages, err := diagnose.Run(plan.Preview, evidence)
	if err != nil {
		return named(plan.source.Name, err)
	}
	if plan.Form == preview.Bare && !messages.IsRecognised {
		return cmp.Or(plan.whole(), named(plan.source.Name, plan.NothingKnown()))
	}
	e := opts.explanationOf(plan, in, traced, messages)
	e.Gate = gate.Judge(traced, e.Assessment, opts.rules(), settings)
	if err := p.printExplanation(opts, e); err != nil {
		return err
	}
	return explainOutcome(plan, e, messages)
}

// digestAhead begins the pass over a state file that printed repairs need, while the preview is read and traced.
func digestAhead(in *input) func() string {
	digest := sync.OnceValue(func() string { return diff.Digest(in.state) })
	if in.state != nil && in.isFile() {
		go digest()
	}
	return digest
}

func (o explainOptions) rules() []gate.Rule {
	if o.failOn == nil {
		return []gate.Rule{gate.Any}
	}
	return o.failOn
}

func (o explainOptions) evidenceOf(in *input, settings *config.Config) diagnose.Evidence {
	evidence := diagnose.Evidence{State: in.state, IsLive: o.isLive(), HasEnded: process.HasEnded}
	evidence.HoldsData, evidence.HidesCommands = settings.HoldsData, o.format == formatMigration
	if in.state != nil {
		evidence.Scan = fleet.Evidence{Config: settings}.Options(in.state)
	}
	if in.isFile() {
		evidence.StateFile, evidence.IsPlainExport = in.Path, sync.OnceValue(in.isPlainExport)
	}
	return evidence
}

// selectedStack returns the stack that pulumi would work on, and says so: the user has not named it.
func (p *program) selectedStack(ctx context.Context, tool pulumi.CLI) (string, error) {
	if tool.Project().Name == "" {
		return "", errors.New(needsPreview)
	}
	stack, err := tool.SelectedStack(ctx)
	if err == nil {
		p.warn("no preview was given, so this previews the selected stack, " + stack)
	}
	return stack, err
}

// loadExplainedState returns an input whose state is nil if none was asked for, or if Pulumi cannot load the stack.
// That is then one more error to explain.
func (p *program) loadExplainedState(ctx context.Context, opts explainOptions) (*input, *pulumi.Failure, error) {
	switch {
	case opts.isLive():
		in, err := load(ctx, fleet.Stack(p.pulumi(opts.cwd), opts.stacks[0]))
		if failure, failed := errors.AsType[*pulumi.Failure](err); failed && failure.Is(pulumi.ErrUnloadable) {
			return in, failure, nil
		}
		return in, nil, err
	case opts.stateFile != "":
		in, err := load(ctx, p.fileSource(opts.stateFile))
		return in, nil, err
	}
	return &input{}, nil, nil
}

func (p *program) loadPlan(
	ctx context.Context, opts explainOptions, readLog logReader, in *input, tool pulumi.CLI,
) (plan, error) {
	if opts.planFile == "" {
		flags := opts.pulumiFlags
		if explain.NeedsSames(in.state) {
			flags = append([]string{"--show-sames"}, flags...)
		}
		return runPlan(ctx, tool, opts.stacks[0], flags...)
	}
	source, log, err := readLog()
	if err != nil {
		return plan{}, err
	}
	if in.state != nil {
		source.Stack = in.placement().LiveName
	}
	run, err := log.For(in.state)
	return plan{run, source, tool}, named(source.Name, err)
}

func (o explainOptions) explanationOf(
	plan plan, in *input, traced explain.Traced, messages diagnose.Result,
) report.Explanation {
	e := report.Explanation{
		Source:     plan.source.Name,
		Form:       plan.Form,
		Diagnoses:  messages.Causes,
		Causes:     traced.Causes,
		Assessment: explain.Assess(plan.Preview, traced, in.state),
		Target:     o.explainTarget(in, plan, slices.Concat(messages.Causes, traced.Causes)),
	}
	e.Notes = append(messages.Notes, e.Notes...)
	if plan.Failure != nil {
		e.Failed = plan.failed()
	}
	if plan.Failure != nil && o.format != formatText { // text leaves them to the error, and masking is slow
		e.Errors = plan.failure(plan.Failure.Messages).Lines
	}
	if o.pulumiFlags != nil {
		e.Notes = append(e.Notes, "This holds for an update with the flags that you passed after --.")
	}
	return e
}

// explainOutcome ends the command as the gate demands.
func explainOutcome(plan plan, e report.Explanation, messages diagnose.Result) error {
	switch {
	case e.Outcome == explain.Failed: // a message that has its cause above is not repeated: its own advice may do harm
		return named(e.Source, plan.failure(messages.Unanswered))
	case e.Gate.Result == gate.Unknown:
		return named(e.Source, errors.New("the preview may not be the whole plan, so it proves nothing"))
	}
	return outcome(nil, e.Gate.Result == gate.Failed)
}

// openExplainConfig only warns of a broken configuration that nobody has asked for: without it, the gate is strictest.
func (p *program) openExplainConfig(opts explainOptions) (*config.Config, error) {
	settings, err := config.Open(opts.configFile, opts.cwd)
	if err == nil || opts.configFile != "" || opts.failOn != nil {
		return settings, err
	}
	p.warn("going on without the configuration: " + err.Error())
	return &config.Config{}, nil
}

// explainTarget returns what the ways out work on: the state that was given, or else the preview's stack.
func (o explainOptions) explainTarget(in *input, plan plan, causes []*explain.Cause) suggest.Target {
	target := suggest.Target{Stack: suggest.Stack{Name: plan.Stack}}
	switch {
	case in.state != nil:
		target = o.targetOf(in)
	case o.isLive():
		target.Stack = suggest.Stack{Name: o.stacks[0], Dir: o.cwd}
	}
	hasCommands := func(cause *explain.Cause) bool { return len(cause.Commands) > 0 }
	if target.File != "" && slices.ContainsFunc(causes, hasCommands) {
		target.Base = o.digest()
	}
	if isRegularFile(plan.source.Path) {
		target.Preview = plan.source.Path
	}
	return target
}

func (p *program) printExplanation(opts explainOptions, e report.Explanation) error {
	switch opts.format {
	case formatJSON:
		return report.ExplainJSON(p.stdout, e)
	case formatMarkdown:
		return report.ExplainMarkdown(p.stdout, e)
	case formatHTML:
		return report.ExplainHTML(p.stdout, e, report.PageOptions{Version: Version(), Verbose: opts.verbose})
	case formatSARIF:
		fallback := filepath.Join(opts.cwd, "Pulumi.yaml")
		if isRegularFile(opts.planFile) && !isRegularFile(fallback) {
			fallback = opts.planFile
		}
		return report.ExplainSARIF(p.stdout, e, fallback, Version())
	case formatMigration:
		return report.ExplainMigration(p.stdout, e)
	}
	return p.print(opts.verbose, func(out *report.Printer) { out.Explain(e) })
}
