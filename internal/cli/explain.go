package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

var explainHelp = help{
	about: []string{
		"Reads the output of `pulumi preview --json` from a file or a pipe, and traces every replacement and " +
			"deletion to its cause. A cause is a real change, damage in the state, or a value that the preview " +
			"cannot know yet. With --stack it runs the preview and the export itself.",
		"With a state, it uses the `autonamed` inputs of the nearest .stack-doctor.yaml, as scan does.",
	},
	examples: []string{
		"stack-doctor explain --stack dev",
		"stack-doctor explain preview.json --state state.json",
	},
	exits: exits{
		ok:       "nothing is replaced or deleted",
		findings: "something is replaced or deleted",
		trouble:  "the preview failed, or the command could not run",
	},
}

func (p *program) explainCommand() *cli.Command {
	flags := []cli.Flag{
		textFlag("state", "the `FILE` with the stack's export; it makes the answers more exact, "+
			"and a preview that is a stream of events needs it"),
		formatFlag(formatText, formatJSON, formatMarkdown),
		verboseFlag(),
	}
	return &cli.Command{
		Name:        "explain",
		Usage:       "say why a preview replaces or deletes resources",
		ArgsUsage:   "[PREVIEW]",
		Description: explainHelp.String(),
		Flags:       slices.Concat(flags, stackFlags()),
		Action:      action(readExplainOptions, p.runExplain),
	}
}

type explainOptions struct {
	inputOptions // its file is the preview
	stateFile    string
	format       string
	verbose      bool
}

func readExplainOptions(c *cli.Context) (explainOptions, error) {
	input, err := readOneInput(c)
	if err != nil {
		return explainOptions{}, err
	}
	opts := explainOptions{
		inputOptions: input,
		stateFile:    c.String("state"),
		format:       c.String("format"),
		verbose:      c.Bool("verbose"),
	}
	if opts.isLive() && opts.stateFile != "" {
		return opts, errors.New("give --stack or --state, not both: with --stack, explain exports the state itself")
	}
	return opts, nil
}

func (p *program) runExplain(ctx context.Context, opts explainOptions) error {
	planSource, stateSource, err := p.explainSources(opts)
	if err != nil {
		return err
	}
	tool := p.pulumi(opts.cwd)
	in := &input{} // its state stays nil if there is none
	var scan doctor.Options
	if stateSource != nil {
		in, err = load(ctx, *stateSource)
		if err != nil {
			return err
		}
		tool.Mask = mask.New(in.state)
		planSource.Stack = in.placement().LiveName
		scan = p.optionalEvidence().Options(in.state)
	}
	plan, err := loadPreview(ctx, planSource, tool)
	if errors.Is(err, pulumi.ErrIntegrity) {
		return p.explainIntegrityError(opts, in, scan, err)
	}
	if err != nil {
		return err
	}
	causes, err := explain.Explain(plan, in.state, scan)
	if err != nil {
		return named(planSource.Name, err)
	}
	target := opts.explainTarget(in, plan, causes)
	if isRegularFile(planSource.Path) {
		target.Preview = planSource.Path
	}
	e := report.Explanation{Source: planSource.Name, HasState: in.state != nil, Causes: causes, Target: target}
	return outcome(p.printExplanation(opts, e), len(causes) > 0)
}

// explainSources returns where the preview comes from, and the state if there is one.
func (p *program) explainSources(opts explainOptions) (plan fleet.Source, state *fleet.Source, err error) {
	if opts.isLive() {
		tool, stack := p.pulumi(opts.cwd), opts.stacks[0]
		return previewSource(tool, stack), new(fleet.Stack(tool, stack)), nil
	}
	if opts.stateFile != "" {
		state = new(p.fileSource(opts.stateFile))
	}
	switch {
	case len(opts.files) > 0:
		return p.fileSource(opts.files[0]), state, nil
	case p.hasUnreadPipe():
		return p.stdinSource(), state, nil
	}
	return plan, nil, errors.New(
		"explain needs a preview: pipe `pulumi preview --json` into it, name a file, or pass --stack NAME")
}

// optionalEvidence returns the nearest configuration. explain can do without, so a broken one is only a warning.
func (p *program) optionalEvidence() fleet.Evidence {
	settings, err := config.Open("")
	if err != nil {
		p.warn("going on without the configuration: " + err.Error())
		settings = &config.Config{}
	}
	return fleet.Evidence{Config: settings}
}

// explainTarget returns what the ways out work on: the state that was given, or else the preview's stack.
func (o explainOptions) explainTarget(in *input, plan *preview.Preview, causes []*explain.Cause) suggest.Target {
	if in.state == nil {
		if len(plan.Steps) == 0 {
			return suggest.Target{}
		}
		return suggest.Target{Stack: suggest.Stack{Name: plan.Steps[0].URN.Parts().Stack}}
	}
	target := o.targetOf(in)
	hasCommands := func(cause *explain.Cause) bool { return len(cause.Commands) > 0 }
	if target.File != "" && slices.ContainsFunc(causes, hasCommands) {
		target.Base = diff.Digest(in.state)
	}
	return target
}

func (p *program) printExplanation(opts explainOptions, e report.Explanation) error {
	switch opts.format {
	case formatJSON:
		return report.ExplainJSON(p.stdout, e)
	case formatMarkdown:
		return report.ExplainMarkdown(p.stdout, e)
	}
	return p.print(opts.verbose, func(out *report.Printer) { out.Explain(e) })
}

// explainIntegrityError answers for a preview that Pulumi would not start, with a scan of the state.
// That goes to standard error unless the format is text: a program expects causes, or nothing.
func (p *program) explainIntegrityError(opts explainOptions, in *input, scan doctor.Options, failure error) error {
	if in.state == nil {
		return fmt.Errorf("%w\nThe state is damaged, and `stack-doctor scan` says where", failure)
	}
	result := &fleet.Result{
		Source: in.Source, StackName: in.state.Stack, Project: in.state.Project,
		Resources: len(in.state.Resources), Findings: guard.Scan(in.state, scan),
	}
	if !guard.Refused(in.state, result.Findings) {
		return fmt.Errorf("%w\n%s does not have that fault, so it is not the state that was previewed",
			failure, in.Name)
	}
	reportTo := p.stderr
	if opts.format == formatText {
		reportTo = p.stdout
	}
	out := newPrinter(reportTo, opts.verbose)
	target := func(*fleet.Result) suggest.Target { return opts.targetOf(in) }
	out.Scan(report.Scan{Results: []*fleet.Result{result}, Target: target})
	const advice = "The state is damaged: repair what the scan above shows, then run explain again"
	return errors.Join(out.Flush(), fmt.Errorf("%w\n%s", failure, advice))
}
