package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/change/edit"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

func optionFlags(options []edit.Option) []cli.Flag {
	flags := make([]cli.Flag, len(options))
	for i, option := range options {
		switch {
		case option.Flag != nil:
			flags[i] = boolFlag(option.Name, option.Usage)
		case option.Single: // not a textFlag, as the verb decides whether an empty text is a value
			flags[i] = &cli.StringFlag{Name: option.Name, Usage: option.Usage}
		default:
			flags[i] = listFlag(option.Name, option.Usage)
		}
	}
	return flags
}

func readOptions(c *cli.Context, options []edit.Option) {
	for _, option := range options {
		switch {
		case option.Flag != nil:
			*option.Flag = c.Bool(option.Name)
		case !option.Single:
			*option.Texts = c.StringSlice(option.Name)
		case c.IsSet(option.Name):
			*option.Texts = []string{c.String(option.Name)}
		}
	}
}

const selectorHelp = "Different selectors narrow the selection, and a repeated one widens it."

func (p *program) editCommand() *cli.Command {
	command := &cli.Command{
		Name: "edit", Usage: "change a state without editing JSON", ArgsUsage: "[selectors] [FILE]",
		Description: help("Each verb is a dry run unless given --write or -o, and has the diff, guard, backup and --verify of fix. "+selectorHelp,
			"stack-doctor edit retain --type 'kubernetes:helm.sh/v3:Release' --stack dev --write", writeExitCodes),
		Action: func(*cli.Context) error {
			return errors.New("edit needs a verb; `stack-doctor edit --help` lists them")
		},
	}
	for _, verb := range edit.Verbs {
		operation := verb.NewOperation()
		command.Subcommands = append(command.Subcommands, &cli.Command{
			Name: verb.Name, Usage: verb.Summary, ArgsUsage: "[FILE]",
			Description: help(strings.TrimSpace(verb.Help+" It is a dry run unless given --write or -o."),
				"stack-doctor edit "+verb.Name+" "+verb.Example+" state.json --write", writeExitCodes),
			Flags:  slices.Concat(optionFlags(operation.Options()), valueFileFlags(operation), editFlags(!verb.WholeState)),
			Action: func(c *cli.Context) error { return p.edit(c, operation) },
		})
	}
	return command
}

func (p *program) edit(c *cli.Context, operation *edit.Operation) error {
	files, err := operands(c, 0, 1)
	if err != nil {
		return err
	}
	readOptions(c, operation.Options())
	if err := readValueFile(c, operation); err != nil {
		return err
	}
	if err := operation.Validate(); err != nil {
		return err
	}
	return p.apply(c, files, func(s *snapshot.Snapshot) (edit.Outcome, error) {
		if err := operation.Selector.Unmatched(s); err != nil {
			return edit.Outcome{}, err
		}
		return operation.Apply(s)
	})
}

func (p *program) restoreCommand() *cli.Command {
	restore := &edit.Restore{}
	return &cli.Command{
		Name: "restore", Usage: "bring resources back from an older state", ArgsUsage: "--from OLD [selectors] [FILE]",
		Description: help("It grafts the selected resources of an older export or checkpoint, with the parents and providers that they need. "+
			"Without a selector it takes all that the state lacks. It refuses secrets under a different key, and is a dry run unless given --write or -o.",
			"stack-doctor restore --from yesterday.json --type 'aws:rds/*' --stack prod --write", writeExitCodes),
		Flags: slices.Concat([]cli.Flag{
			textFlag("from", "the older state's `FILE`"),
			boolFlag("overwrite", "also replace selected resources that the state still has"),
		}, optionFlags(restore.Selector.Options()), editFlags(true)),
		Action: func(c *cli.Context) error {
			files, err := operands(c, 0, 1)
			if err != nil {
				return err
			}
			if c.String("from") == "" {
				return errors.New("restore needs --from, the older state; `stack-doctor history` finds one in a DIY backend")
			}
			older, err := load(c.Context, p.fileSource(c.String("from")))
			if err != nil {
				return err
			}
			readOptions(c, restore.Selector.Options())
			restore.From, restore.Overwrite = older.state, c.Bool("overwrite")
			return p.apply(c, files, restore.Apply)
		},
	}
}
