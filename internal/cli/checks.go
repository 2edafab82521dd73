package cli

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/report"
)

var checksHelp = help{
	about: []string{
		"Without an ID it lists all checks. With one it says what a finding of that check means, " +
			"what Pulumi will do, and what you can do.",
	},
	examples: []string{"stack-doctor checks autoname-missing"},
	exits:    exits{ok: "done", trouble: "there is no such check"},
}

func (p *program) checksCommand() *cli.Command {
	return &cli.Command{
		Name:        "checks",
		Usage:       "list the checks, or explain one",
		ArgsUsage:   "[ID]",
		Description: checksHelp.String(),
		Action:      action(readChecksOptions, p.runChecks),
	}
}

type checksOptions struct {
	id string // empty for all
}

func readChecksOptions(c *cli.Context) (checksOptions, error) {
	_, err := operands(c, 0, 1)
	return checksOptions{id: c.Args().First()}, err
}

func (p *program) runChecks(_ context.Context, opts checksOptions) error {
	if opts.id == "" {
		return p.print(false, func(out *report.Printer) { out.Checks(doctor.Checks()) })
	}
	check, err := config.FindCheck(opts.id)
	if err != nil {
		return fmt.Errorf("%w.\nThe kinds of cause that `stack-doctor explain` prints are in docs/runbook.md", err)
	}
	return p.print(false, func(out *report.Printer) { out.Check(check) })
}
