package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/report"
)

var diffHelp = help{
	about: []string{
		"Shows the resources that were added, removed, renamed and changed, with secrets masked. Timestamps and " +
			"order are ignored. So is the ciphertext of a secret, which changes with every import.",
	},
	examples: []string{"pulumi stack export | stack-doctor diff yesterday.json -"},
	exits:    exits{ok: "no differences", findings: "there are differences", trouble: "the command could not run"},
}

func (p *program) diffCommand() *cli.Command {
	return &cli.Command{
		Name:        "diff",
		Usage:       "compare the resources of two states",
		ArgsUsage:   "OLD NEW",
		Description: diffHelp.String(),
		Flags:       []cli.Flag{formatFlag(formatText, formatJSON)},
		Action:      action(readDiffOptions, p.runDiff),
	}
}

type diffOptions struct{ oldFile, newFile, format string }

func readDiffOptions(c *cli.Context) (diffOptions, error) {
	files, err := operands(c, 2, 2)
	if err != nil {
		return diffOptions{}, err
	}
	return diffOptions{oldFile: files[0], newFile: files[1], format: c.String("format")}, nil
}

func (p *program) runDiff(ctx context.Context, opts diffOptions) error {
	before, err := load(ctx, p.fileSource(opts.oldFile))
	if err != nil {
		return err
	}
	after, err := load(ctx, p.fileSource(opts.newFile))
	if err != nil {
		return err
	}
	d := diff.Meaning(before.state, after.state)
	if opts.format == formatJSON {
		return outcome(report.DiffJSON(p.stdout, d), !d.Empty())
	}
	out := newPrinter(p.stdout, false)
	out.Line(report.Bold, "--- "+before.heading())
	out.Line(report.Bold, "+++ "+after.heading())
	out.Blank()
	out.Diff(d)
	out.DiffSummary(d)
	return outcome(out.Flush(), !d.Empty())
}
