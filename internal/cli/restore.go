package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/change/edit"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var restoreHelp = help{
	about: []string{
		"Copies the selected resources from an older export or checkpoint, with the parents and providers that " +
			"they need. Without a selector it copies every resource that the state lacks. It refuses secrets that " +
			"were encrypted with a different key.",
		selectorHelp,
		dryRunHelp,
		liveWriteHelp,
	},
	examples: []string{"stack-doctor restore --from yesterday.json --type 'aws:rds/*' --stack prod --write"},
	exits:    writeExits,
}

func (p *program) restoreCommand() *cli.Command {
	flags := []cli.Flag{
		textFlag("from", "the older state's `FILE`"),
		boolFlag("overwrite", "also replace selected resources that the state still has"),
		boolFlag("partial", "take the whole entries from an older state that is cut short"),
		boolFlag("pending", "also take the older state's records of pending operations"),
	}
	return &cli.Command{
		Name:        "restore",
		Usage:       "bring resources back from an older state",
		ArgsUsage:   "--from OLD [selectors] [FILE]",
		Description: restoreHelp.String(),
		Flags:       slices.Concat(flags, selectorFlags(), outputFlags(), stackFlags(), liveWriteFlags(), guardFlags()),
		Action:      action(readRestoreOptions, p.runRestore),
	}
}

type restoreOptions struct {
	writeOptions
	olderFile string
	selector  edit.Selector
	overwrite bool
	partial   bool
	pending   bool
}

func readRestoreOptions(c *cli.Context) (restoreOptions, error) {
	write, err := readOneWrite(c)
	if err != nil {
		return restoreOptions{}, err
	}
	opts := restoreOptions{
		writeOptions: write,
		olderFile:    c.String("from"),
		selector:     readSelector(c),
		overwrite:    c.Bool("overwrite"),
		partial:      c.Bool("partial"),
		pending:      c.Bool("pending"),
	}
	if opts.olderFile == "" {
		return opts, errors.New(
			"restore needs --from, the older state; `stack-doctor history` finds one in a DIY backend")
	}
	return opts, nil
}

func (p *program) runRestore(ctx context.Context, opts restoreOptions) error {
	older, err := parseSource(ctx, p.fileSource(opts.olderFile), opts.parseOlder)
	if err != nil {
		return err
	}
	restore := &edit.Restore{From: older, Selector: opts.selector, Overwrite: opts.overwrite, Pending: opts.pending}
	return p.apply(ctx, opts.writeOptions, restore.Apply)
}

func (o restoreOptions) parseOlder(data []byte) (*snapshot.Snapshot, error) {
	if o.partial {
		return snapshot.Salvage(data)
	}
	s, err := snapshot.Parse(data)
	if err == nil {
		return s, nil
	}
	if start, salvageErr := snapshot.Salvage(data); salvageErr == nil {
		return nil, fmt.Errorf("%w.\nIt is not a whole state. To restore from its first %s, pass --partial",
			snapshot.Cause(err), words.Count(len(start.Resources), "entry"))
	}
	return nil, err
}
