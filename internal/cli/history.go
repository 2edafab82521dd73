package cli

import (
	"context"
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/store"
)

var historyHelp = help{
	about: []string{
		"Scans the state after each update. It shows which update caused each finding, which entries vanished or " +
			"changed their ID although Pulumi deleted or replaced nothing, the objects that were left behind, the " +
			"last healthy checkpoint, and how to restore from it.",
		"A DIR is a DIY backend or a copy of one, and then it does not run pulumi. " +
			"Without one it reads the backend that pulumi is logged in to: Pulumi Cloud, or one at file://.",
	},
	examples: []string{"stack-doctor history --stack prod", "stack-doctor history backend/ --stack shop/prod"},
	exits: exits{
		ok:       "the current state has no error",
		findings: "the current state has an error",
		trouble:  "a checkpoint could not be read, or the command could not run",
	},
}

func (p *program) historyCommand() *cli.Command {
	return &cli.Command{
		Name:        "history",
		Usage:       "find the update that damaged a stack",
		ArgsUsage:   "[DIR] --stack NAME",
		Description: historyHelp.String(),
		Flags: append(storedStackFlags(),
			&cli.IntFlag{Name: "limit", Value: 30, Usage: "in Pulumi Cloud, read the latest `N` updates"},
			verboseFlag(),
			configFlag(),
		),
		Action: action(readHistoryOptions, p.runHistory),
	}
}

type historyOptions struct {
	storedStackOptions
	limit int
}

func readHistoryOptions(c *cli.Context) (historyOptions, error) {
	stack, err := readStoredStackOptions(c)
	opts := historyOptions{storedStackOptions: stack, limit: c.Int("limit")}
	if err == nil && opts.limit < 1 {
		err = errors.New("--limit must be 1 or more")
	}
	return opts, err
}

func (p *program) runHistory(ctx context.Context, opts historyOptions) error {
	settings, err := config.Open(opts.configFile, opts.cwd)
	if err != nil {
		return err
	}
	h, err := p.listHistory(ctx, opts)
	if err != nil {
		return err
	}
	scanner := fleet.Scanner{Evidence: fleet.Evidence{Config: settings}, Progress: p.showCount}
	if err := scanner.Examine(ctx, h); err != nil {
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
			return named(update.Name, update.Err)
		}
	}
	return outcome(nil, h.Current().Errors > 0)
}

func (p *program) listHistory(ctx context.Context, opts historyOptions) (*fleet.History, error) {
	if opts.backend == "" {
		return fleet.LiveHistory(ctx, p.pulumi(opts.cwd), opts.stack, opts.limit)
	}
	stack, err := store.FindStack(opts.backend, opts.stack)
	if err != nil {
		return nil, err
	}
	h := fleet.StoredHistory(stack)
	h.Stack.Dir, h.Stack.Backend = opts.cwd, opts.backend
	return h, nil
}
