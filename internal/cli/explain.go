package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/explain/preview"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

func (p *program) explainCommand() *cli.Command {
	return &cli.Command{
		Name: "explain", Usage: "say why a preview replaces or deletes things", ArgsUsage: "[PREVIEW]",
		Description: help("It reads `pulumi preview --json` from a file or a pipe, and traces every replacement and deletion to its root cause: "+
			"real, state damage, or only uncertain in preview. With --stack it runs the preview and the export itself.",
			"stack-doctor explain --stack dev\nstack-doctor explain preview.json --state state.json",
			"0 nothing is replaced or deleted, 1 something is, 2 it could not run, or the preview failed"),
		Flags: slices.Concat([]cli.Flag{
			textFlag("state", "the stack's export, as a `FILE`: it gives sharper answers, and event lines need it"),
			formatFlag("text", "json", "markdown"), verboseFlag(),
		}, stackFlags()),
		Action: p.explain,
	}
}

func (p *program) explain(c *cli.Context) error {
	planSource, stateSource, err := p.explainSources(c)
	if err != nil {
		return err
	}
	e := report.Explanation{Source: planSource.Name, HasState: stateSource != nil}
	tool := p.pulumi(c)
	var in *input
	var s *snapshot.Snapshot
	if stateSource != nil {
		if in, err = load(c.Context, *stateSource); err != nil {
			return err
		}
		s, tool.Mask = in.state, mask.New(in.state)
		planSource.Stack = in.LiveName(s)
	}
	plan, err := loadPreview(c.Context, planSource, tool)
	if errors.Is(err, pulumi.ErrIntegrity) {
		return p.explainIntegrityError(c, in, err)
	}
	if err != nil {
		return err
	}
	if e.Causes, err = explain.Explain(plan, s, doctor.Options{}); err != nil {
		return named(planSource.Name, err)
	}
	e.Target = explainTarget(c, in, plan, e.Causes)
	if isRegularFile(planSource.Path) {
		e.Target.Preview = planSource.Path
	}
	switch c.String("format") {
	case "json":
		err = report.ExplainJSON(p.stdout, e)
	case "markdown":
		err = report.ExplainMarkdown(p.stdout, e)
	default:
		err = p.print(c.Bool("verbose"), func(out *report.Printer) { out.Explain(e) })
	}
	return outcome(err, len(e.Causes) > 0)
}

// explainTarget returns what the ways out work on: the state that was given, or else the preview's stack.
func explainTarget(c *cli.Context, in *input, plan *preview.Preview, causes []*explain.Cause) suggest.Target {
	if in == nil {
		if len(plan.Steps) == 0 {
			return suggest.Target{}
		}
		return suggest.Target{Stack: suggest.Stack{Name: plan.Steps[0].URN.Parts().Stack}}
	}
	target := in.target(c)
	hasCommands := func(cause *explain.Cause) bool { return len(cause.Commands) > 0 }
	if target.File != "" && slices.ContainsFunc(causes, hasCommands) {
		target.Base = diff.Digest(in.state)
	}
	return target
}

// explainIntegrityError answers for a preview that Pulumi would not start, with what is wrong in the state.
// That goes to standard error unless the format is text: a program expects causes, or nothing.
func (p *program) explainIntegrityError(c *cli.Context, in *input, failure error) error {
	if in == nil {
		return fmt.Errorf("%w\nThe state is damaged, and `stack-doctor scan` says where", failure)
	}
	result := &fleet.Result{
		Source: in.Source, StackName: in.state.Stack, Project: in.state.Project,
		Resources: len(in.state.Resources), Findings: guard.Scan(in.state, doctor.Options{}),
	}
	if !guard.Refused(in.state, result.Findings) {
		return fmt.Errorf("%w\n%s does not have that fault, so it is not the state that was previewed", failure, in.Name)
	}
	out := newPrinter(p.stderr, c.Bool("verbose"))
	if c.String("format") == "text" {
		out = newPrinter(p.stdout, c.Bool("verbose"))
	}
	out.Scan(report.Scan{Results: []*fleet.Result{result}, Target: func(*fleet.Result) suggest.Target { return in.target(c) }})
	return errors.Join(out.Flush(), fmt.Errorf("%w\nThe state is damaged: repair what the scan above shows, and ask again", failure))
}

// outcome is the result of a command that has written its report, or failed to.
func outcome(err error, found bool) error {
	if err == nil && found {
		return errFindings
	}
	return err
}

func (p *program) explainSources(c *cli.Context) (plan fleet.Source, state *fleet.Source, err error) {
	files, err := operands(c, 0, 1)
	if err != nil {
		return plan, nil, err
	}
	if file := c.String("state"); file != "" {
		state = new(p.fileSource(file))
	}
	switch names, err := stacks(c, files); {
	case err != nil:
		return plan, nil, err
	case len(names) > 1 || len(names) == 1 && state != nil:
		return plan, nil, errors.New("explain takes one --stack, and then exports the state itself")
	case len(names) == 1:
		return previewSource(p.pulumi(c), names[0]), new(stackSource(p.pulumi(c), names[0])), nil
	case len(files) == 1:
		return p.fileSource(files[0]), state, nil
	case p.piped():
		return p.fileSource("-"), state, nil
	}
	return plan, nil, errors.New("explain needs a preview: pipe `pulumi preview --json` into it, name a file, or pass --stack NAME")
}
