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

func (p *program) migrateCommand() *cli.Command {
	return &cli.Command{
		Name: "migrate", Usage: "apply a reviewable file of edits, to one state or many stacks", ArgsUsage: "MIGRATION.yaml [FILE]",
		Description: help("A migration is all or nothing, and a stack that has been migrated, or never had the resource, is left alone. "+
			"With several --stack flags it plans all of them, then applies each. It is a dry run unless given --write or -o.",
			"stack-doctor migrate helm.yaml --stack dev --stack prod --write\nstack-doctor migrate helm.yaml --stack prod --check",
			"0 done, or nothing to do; 1 --check found work, or --verify failed; 2 refused, or it could not run"),
		Flags:  append([]cli.Flag{boolFlag("check", "change nothing, and exit 1 if there is work left")}, editFlags(true)...),
		Action: p.migrate,
	}
}

func (p *program) migrate(c *cli.Context) error {
	args, err := operands(c, 1, 2)
	if err != nil {
		return err
	}
	if c.Bool("check") && (c.Bool("write") || c.IsSet("output")) {
		return errors.New("--check changes nothing, so it takes no --write or -o")
	}
	w, err := p.newWriter(c)
	if err != nil {
		return err
	}
	file := p.fileSource(args[0])
	text, err := file.Read(c.Context)
	if err != nil {
		return named(file.Name, err)
	}
	migration, err := edit.ParseMigration(text)
	if err != nil {
		return named(file.Name, err)
	}
	sources, err := p.sources(c, args[1:])
	switch {
	case err != nil:
		return err
	case sources[0].Stack != "" && migration.WholeState():
		return errors.New("a migration with restack takes a file, not --stack")
	case len(sources) > 1 && w.output != "":
		return errors.New("-o takes one state, and there are several stacks")
	}
	changes, err := w.planMigration(migration, sources)
	if err != nil {
		return err
	}
	if len(args) == 1 {
		w.warnOfUnreadPipe(changes[0].input)
	}
	for i, ch := range changes {
		if i > 0 {
			w.out.Blank()
		}
		w.out.Line(report.Bold, ch.heading())
		w.show(ch)
	}
	return w.finish(w.commitMigration(changes))
}

// planMigration plans every stack, so that one refusal stops all of them and each refusal is seen.
func (w *writer) planMigration(migration *edit.Migration, sources []fleet.Source) ([]*change, error) {
	var changes []*change
	var refusals []error
	for _, source := range sources {
		var ch *change
		in, err := load(w.c.Context, source)
		if err == nil {
			outcome, refusal := migration.Apply(in.state)
			if err = named(in.Name, refusal); err == nil {
				ch, err = w.planOutcome(in, outcome)
			}
		}
		if err := w.c.Err(); err != nil {
			return nil, err
		}
		changes, refusals = append(changes, ch), append(refusals, err)
	}
	err := errors.Join(refusals...)
	if err != nil && len(sources) > 1 {
		err = fmt.Errorf("%w\nNo stack was changed", err)
	}
	return changes, err
}

func (w *writer) commitMigration(changes []*change) error {
	withWork := slices.DeleteFunc(slices.Clone(changes), func(ch *change) bool { return !ch.Edited() })
	if w.c.Bool("check") && len(withWork) > 0 {
		w.out.Blank()
		w.out.Linef(report.Bold, "The migration has work left in %s.", words.Count(len(withWork), "state"))
		return errFindings
	}
	if w.c.Bool("check") {
		w.out.Blank()
		w.out.Line(report.Bold, "Nothing to change.")
		return nil
	}
	if len(changes) == 1 || w.dryRun() {
		// One refusal stops all stacks, so that is the change for a dry run to speak of.
		refused := slices.DeleteFunc(slices.Clone(withWork), func(ch *change) bool { return ch.Refusal == nil })
		return w.commit(slices.Concat(refused, withWork, changes)[0])
	}
	if err := w.ask(changes...); err != nil {
		return err
	}
	// A failure in one stack may repeat in the next, so it stops there. A second run goes on.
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
			receipt, failure = w.commitLive(ch)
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
