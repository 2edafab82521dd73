package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/report"
)

func (p *program) diffCommand() *cli.Command {
	return &cli.Command{
		Name: "diff", Usage: "compare two states by meaning", ArgsUsage: "OLD NEW",
		Description: help("It shows the resources that were added, removed, renamed and changed, with secrets masked, and ignores timestamps and order. "+
			"Ciphertexts differ after every import, so they alone are no difference.",
			"pulumi stack export | stack-doctor diff yesterday.json -", "0 no differences, 1 differences, 2 it could not run"),
		Flags:  []cli.Flag{formatFlag("text", "json")},
		Action: p.diff,
	}
}

func (p *program) diff(c *cli.Context) error {
	files, err := operands(c, 2, 2)
	if err != nil {
		return err
	}
	before, err := load(c.Context, p.fileSource(files[0]))
	if err != nil {
		return err
	}
	after, err := load(c.Context, p.fileSource(files[1]))
	if err != nil {
		return err
	}
	d := diff.Meaning(before.state, after.state)
	if c.String("format") == "json" {
		return outcome(report.DiffJSON(p.stdout, d), !d.Empty())
	}
	return outcome(p.print(false, func(out *report.Printer) {
		out.Line(report.Bold, "--- "+before.heading())
		out.Line(report.Bold, "+++ "+after.heading())
		out.Blank()
		out.Diff(d)
		out.DiffSummary(d)
	}), !d.Empty())
}
