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
		"With --stack, the live stack takes the place of NEW.",
	},
	examples: []string{"stack-doctor diff yesterday.json today.json", "stack-doctor diff yesterday.json --stack prod"},
	exits:    exits{ok: "no differences", findings: "there are differences", trouble: "the command could not run"},
}

func (p *program) diffCommand() *cli.Command {
	return &cli.Command{
		Name:        "diff",
		Usage:       "compare the resources of two states",
		ArgsUsage:   "OLD [NEW]",
		Description: diffHelp.String(),
		Flags:       append([]cli.Flag{formatFlag(formatText, formatJSON)}, stackFlags()...),
		Action:      action(readDiffOptions, p.runDiff),
	}
}

type diffOptions struct {
	oldFile, format string
	newState        inputOptions
}

func readDiffOptions(c *cli.Context) (diffOptions, error) {
	least := 2
	if c.IsSet("stack") {
		least = 1
	}
	files, err := operands(c, least, 2)
	if err != nil {
		return diffOptions{}, err
	}
	newState, err := readInputOptions(c, files[1:])
	return diffOptions{oldFile: files[0], newState: newState, format: c.String("format")}, err
}

func (p *program) runDiff(ctx context.Context, opts diffOptions) error {
	before, err := load(ctx, p.fileSource(opts.oldFile))
	if err != nil {
		return err
	}
	after, err := p.loadOne(ctx, opts.newState)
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
