package cli

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/snapshot"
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
	e := report.Explanation{Source: planSource.Name, File: planSource.Path, HasState: stateSource != nil}
	var s *snapshot.Snapshot
	if stateSource != nil {
		in, err := load(c.Context, *stateSource)
		if err != nil {
			return err
		}
		s, e.Target = in.state, in.target(c)
	}
	plan, err := loadPreview(c.Context, planSource)
	if err != nil {
		return err
	}
	if e.Causes, err = plan.Explain(s, doctor.Options{}); err != nil {
		return named(planSource.Name, err)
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
