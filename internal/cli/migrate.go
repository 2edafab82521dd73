package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/change/commit"
	"github.com/stack-doctor/stack-doctor/internal/change/edit"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var migrateHelp = help{
	about: []string{
		"A migration is a YAML file of edit steps. In each state, either all steps are applied or none. A stack " +
			"that is already migrated, or never had the resource, is not changed. With several --stack flags it " +
			"plans all stacks first, and then changes them one by one.",
		dryRunHelp,
		liveWriteHelp,
	},
	examples: []string{
		"stack-doctor migrate helm.yaml --stack dev --stack prod --write",
		"stack-doctor migrate helm.yaml --stack prod --check",
	},
	exits: exits{
		ok:       writeExits.ok,
		findings: "--check found a state that would change, or --verify failed",
		trouble:  writeExits.trouble,
	},
}

func (p *program) migrateCommand() *cli.Command {
	check := boolFlag("check", "change nothing, and exit 1 if the migration would change a state")
	return &cli.Command{
		Name:        "migrate",
		Usage:       "apply a file of edits to one state or many stacks",
		ArgsUsage:   "MIGRATION.yaml [FILE]",
		Description: migrateHelp.String(),
		Flags:       slices.Concat([]cli.Flag{check}, outputFlags(), manyStacksFlags(), liveWriteFlags(), guardFlags()),
		Action:      action(readMigrateOptions, p.runMigrate),
	}
}

type migrateOptions struct {
	writeOptions
	migrationFile string
	checkOnly     bool
}

func readMigrateOptions(c *cli.Context) (migrateOptions, error) {
	args, err := operands(c, 1, 2)
	if err != nil {
		return migrateOptions{}, err
	}
	input, err := readInputOptions(c, args[1:])
	if err != nil {
		return migrateOptions{}, err
	}
	write, err := readWriteOptions(c, input)
	if err != nil {
		return migrateOptions{}, err
	}
	opts := migrateOptions{writeOptions: write, migrationFile: args[0], checkOnly: c.Bool("check")}
	switch {
	case opts.checkOnly && !opts.dryRun():
		return opts, errors.New("--check changes nothing, so it takes no --write or -o")
	case len(opts.stacks) > 1 && opts.output != "":
		return opts, errors.New("-o writes one state, so it takes only one --stack")
	}
	return opts, nil
}

func (p *program) runMigrate(ctx context.Context, opts migrateOptions) error {
	w, err := p.newWriter(ctx, opts.writeOptions)
	if err != nil {
		return err
	}
	migration, err := parseSource(ctx, p.fileSource(opts.migrationFile), edit.ParseMigration)
	if err != nil {
		return err
	}
	sources, err := p.sources(opts.inputOptions, p.pulumi(opts.cwd))
	if err != nil {
		return err
	}
	changes, err := w.planMigration(ctx, migration, sources)
	if err != nil {
		return err
	}
	w.warnOfUnreadPipe(changes[0].input)
	for i, ch := range changes {
		if i > 0 {
			w.out.Blank()
		}
		w.show(ch)
	}
	switch {
	case opts.checkOnly:
		return w.finish(w.checkMigrated(changes))
	case len(changes) == 1 || opts.dryRun():
		return w.finish(w.commit(ctx, decidingChange(changes)))
	}
	return w.finish(w.migrateStacks(ctx, changes))
}

// planMigration plans every stack, so that one refusal stops all of them and each refusal is seen.
func (w *writer) planMigration(ctx context.Context, m *edit.Migration, sources []fleet.Source) ([]*change, error) {
	changes := make([]*change, len(sources))
	refusals := make([]error, len(sources))
	for i, source := range sources {
		in, err := load(ctx, source)
		if err == nil {
			changes[i], err = w.planOperation(ctx, in, m.Apply)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		refusals[i] = err
	}
	err := errors.Join(refusals...)
	if err != nil && len(sources) > 1 {
		err = fmt.Errorf("%w\nNo stack was changed", err)
	}
	return changes, err
}

func (w *writer) checkMigrated(changes []*change) error {
	edited := 0
	for _, ch := range changes {
		if ch.Edited() {
			edited++
		}
	}
	w.out.Blank()
	if edited == 0 {
		w.out.Line(report.Bold, "Nothing to change.")
		return nil
	}
	w.out.Linef(report.Bold, "The migration would change %s.", words.Count(edited, "state"))
	return errFindings
}

// decidingChange returns the change that stands for all in a dry run: the first that is refused, because that stops
// all stacks, or else the first that edits its state.
func decidingChange(changes []*change) *change {
	for _, ch := range changes {
		if ch.Edited() && ch.Refusal != nil {
			return ch
		}
	}
	for _, ch := range changes {
		if ch.Edited() {
			return ch
		}
	}
	return changes[0]
}

// migrateStacks writes the changes one by one, and ends with a line for each stack. It stops at the first failure,
// which may repeat in the next stack. A second run continues there.
func (w *writer) migrateStacks(ctx context.Context, changes []*change) error {
	if err := w.ask(ctx, changes...); err != nil {
		return err
	}
	var failure error
	results := make([]string, len(changes))
	for i, ch := range changes {
		switch {
		case !ch.Edited():
			results[i] = "nothing to do"
		case failure != nil:
			results[i] = "not attempted"
		default:
			w.out.Blank()
			var receipt commit.Receipt
			receipt, failure = w.commitLive(ctx, ch)
			results[i] = describeOutcome(receipt, failure)
		}
	}
	w.out.Blank()
	for i, ch := range changes {
		w.out.Line(report.Bold, ch.Name+": "+results[i])
	}
	if errors.Is(failure, context.Canceled) && slices.Contains(results, migrated) {
		return errors.New("interrupted; the list above says which stacks were changed")
	}
	return failure
}

const migrated = "migrated"

// describeOutcome says what a stack holds after its turn.
func describeOutcome(receipt commit.Receipt, err error) string {
	switch {
	case receipt.Outcome == commit.Untouched:
		return "failed, and is unchanged"
	case receipt.Outcome == commit.Uncertain:
		return "may have been changed"
	case receipt.Outcome == commit.RolledBack:
		return "rolled back"
	case receipt.Verification.Failed():
		return migrated + ", but it failed the verification"
	case err != nil:
		return migrated + ", but not verified"
	}
	return migrated
}
