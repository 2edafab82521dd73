package cli

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/report"
)

func (p *program) historyCommand() *cli.Command {
	return &cli.Command{
		Name: "history", Usage: "find the update that damaged a stack in a DIY backend", ArgsUsage: "DIR --stack NAME",
		Description: help("It walks the backend's history, and shows which update brought in each finding or dropped resources, "+
			"the last healthy checkpoint, and how to restore from it. It only reads, and does not run pulumi.",
			"stack-doctor history backend/ --stack shop/prod",
			"0 the current state has no error, 1 it has, 2 it could not run, or could not read a checkpoint"),
		Flags:  []cli.Flag{listFlag("stack", "the stack's `NAME`, or PROJECT/NAME"), formatFlag("text", "json"), verboseFlag(), configFlag()},
		Action: p.history,
	}
}

func (p *program) history(c *cli.Context) error {
	args, err := operands(c, 1, 1)
	if err != nil {
		return err
	}
	names := c.StringSlice("stack")
	if len(names) != 1 {
		return errors.New("history needs one --stack")
	}
	known, err := p.loadEvidence(c)
	if err != nil {
		return err
	}
	h, err := fleet.Scanner{Config: known.config, Options: known.options, Progress: p.showCount}.ReadHistory(c.Context, args[0], names[0])
	if err != nil {
		return err
	}
	if c.String("format") == "json" {
		err = report.HistoryJSON(p.stdout, h)
	} else {
		err = p.print(c.Bool("verbose"), func(out *report.Printer) { out.History(args[0], h) })
	}
	if i := slices.IndexFunc(h.Updates, func(u *fleet.Update) bool { return u.Err != nil }); err == nil && i >= 0 {
		return named(h.Updates[i].Path, h.Updates[i].Err)
	}
	return outcome(err, h.Updates[len(h.Updates)-1].Errors > 0)
}
