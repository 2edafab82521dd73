package cli

import (
	"context"
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/report"
)

var historyHelp = help{
	about: []string{
		"Scans each checkpoint in the stack's history. It shows which update caused each finding or dropped " +
			"resources, the last healthy checkpoint, and how to restore from it. It only reads files, and does not " +
			"run pulumi.",
	},
	examples: []string{"stack-doctor history backend/ --stack shop/prod"},
	exits: exits{
		ok:       "the current state has no error",
		findings: "the current state has an error",
		trouble:  "a checkpoint could not be read, or the command could not run",
	},
}

func (p *program) historyCommand() *cli.Command {
	return &cli.Command{
		Name:        "history",
		Usage:       "find the update that damaged a stack in a DIY backend",
		ArgsUsage:   "DIR --stack NAME",
		Description: historyHelp.String(),
		Flags: []cli.Flag{
			textFlag("stack", "the stack's `NAME`, or PROJECT/NAME"),
			formatFlag(formatText, formatJSON),
			verboseFlag(),
			configFlag(),
		},
		Action: action(readHistoryOptions, p.runHistory),
	}
}

type historyOptions struct {
	backend, stack string
	configFile     string
	format         string
	verbose        bool
}

func readHistoryOptions(c *cli.Context) (historyOptions, error) {
	args, err := operands(c, 1, 1)
	if err != nil {
		return historyOptions{}, err
	}
	opts := historyOptions{
		backend:    args[0],
		stack:      c.String("stack"),
		configFile: c.String("config"),
		format:     c.String("format"),
		verbose:    c.Bool("verbose"),
	}
	if opts.stack == "" {
		return opts, errors.New("history needs one --stack")
	}
	return opts, nil
}

func (p *program) runHistory(ctx context.Context, opts historyOptions) error {
	settings, err := config.Open(opts.configFile)
	if err != nil {
		return err
	}
	scanner := fleet.Scanner{Evidence: fleet.Evidence{Config: settings}, Progress: p.showCount}
	h, err := scanner.ReadHistory(ctx, opts.backend, opts.stack)
	if err != nil {
		return err
	}
	if opts.format == formatJSON {
		err = report.HistoryJSON(p.stdout, h)
	} else {
		err = p.print(opts.verbose, func(out *report.Printer) { out.History(opts.backend, h) })
	}
	if err != nil {
		return err
	}
	for _, update := range h.Updates {
		if update.Err != nil {
			return named(update.Path, update.Err)
		}
	}
	current := h.Updates[len(h.Updates)-1]
	return outcome(nil, current.Errors > 0)
}
