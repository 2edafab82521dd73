package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/change/edit"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/report"
)

var migrateHelp = help{
	about: []string{
		"A migration is a YAML file of edit steps. In each state, either all steps are applied or none. A stack " +
			"that is already migrated, or never had the resource, is not changed. A step that matches nothing in " +
			"any stack is a warning.",
		batchHelp,
		dryRunHelp,
		liveWriteHelp,
	},
	examples: []string{
		"stack-doctor migrate helm.yaml --stack dev --stack prod --write",
		"stack-doctor migrate helm.yaml --all-stacks --project shop --strict --check",
	},
	exits: exits{
		ok:       writeExits.ok,
		findings: "--check found a state that would change, or --verify failed",
		trouble:  writeExits.trouble,
	},
}

func (p *program) migrateCommand() *cli.Command {
	flags := []cli.Flag{
		boolFlag("check", "change nothing, and exit 1 if the migration would change a state"),
		boolFlag("strict", "refuse a migration with a step that matches nothing in any stack"),
	}
	return &cli.Command{
		Name:        "migrate",
		Usage:       "apply a file of edits to one state or many stacks",
		ArgsUsage:   "MIGRATION.yaml [FILE]",
		Description: migrateHelp.String(),
		Flags: slices.Concat(flags, outputFlags(), manyStacksFlags(), batchFlags("migrate"), liveWriteFlags(),
			guardFlags()),
		Action: action(readMigrateOptions, p.runMigrate),
	}
}

type migrateOptions struct {
	writeOptions
	migrationFile string
	strict        bool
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
	if write.checkOnly = c.Bool("check"); write.checkOnly && !write.dryRun() {
		err = errors.New("--check changes nothing, so it takes no --write or -o")
	}
	return migrateOptions{writeOptions: write, migrationFile: args[0], strict: c.Bool("strict")}, err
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
	m := migrator{writer: w, migrateOptions: opts, migration: migration, matches: migration.Matches()}
	if opts.isBatch() {
		return m.migrateStacks(ctx)
	}
	return m.migrateOne(ctx)
}

// A migrator applies one migration to one state or many.
type migrator struct {
	*writer
	migrateOptions
	migration *edit.Migration
	matches   *edit.Matches
}

func (m migrator) plan(ctx context.Context, in *input) (*change, func(), error) {
	ch, err := m.planOperation(ctx, in, func(s *snapshot.Snapshot) (edit.Outcome, error) {
		return m.migration.Apply(s, m.matches)
	})
	return ch, func() { m.show(ch) }, err
}

// checkMatches warns of each step that has matched nothing. With --strict, those are an error.
func (m migrator) checkMatches() error {
	var messages []string
	for _, step := range m.matches.Unmatched() {
		messages = append(messages, m.migrationFile+": "+step.Message)
	}
	if m.strict && messages != nil {
		return fmt.Errorf("%s\n--strict refuses that, even if an earlier run has done the step",
			strings.Join(messages, "\n"))
	}
	for _, message := range messages {
		m.warn("warning: " + message)
	}
	return nil
}

func (m migrator) migrateOne(ctx context.Context) error {
	in, err := m.loadInput(ctx)
	if err != nil {
		return err
	}
	ch, show, err := m.plan(ctx, in)
	if err != nil {
		return err
	}
	if err := m.checkMatches(); err != nil {
		return fmt.Errorf("%w. Nothing was changed", err)
	}
	show()
	if !m.checkOnly {
		return m.finish(m.commit(ctx, ch))
	}
	m.out.Blank()
	if ch.Edited() {
		m.out.Line(report.Bold, "The migration would change 1 state.")
	} else {
		m.out.Line(report.Bold, "Nothing to change.")
	}
	return m.finish(outcome(nil, ch.Edited()))
}

func (m migrator) migrateStacks(ctx context.Context) error {
	b, err := m.planBatch(ctx, "migrated", m.plan)
	if err != nil {
		return err
	}
	if b.refusals == nil { // or a step may not have come to its turn
		for _, step := range m.matches.Unmatched() {
			b.Unmatched = append(b.Unmatched, step.Number)
		}
		if err := cmp.Or(m.out.Flush(), m.checkMatches()); err != nil {
			b.refuse(err)
		}
	}
	return outcome(b.run(ctx), m.checkOnly && len(b.changes) > 0)
}
