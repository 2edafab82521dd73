package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/change/edit"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

var editHelp = help{
	about: []string{
		"Each verb makes one kind of change. Like fix, it shows a diff, refuses a result with a new error, and " +
			"saves a backup before it writes.",
		selectorHelp,
		dryRunHelp,
		liveWriteHelp,
	},
	examples: []string{"stack-doctor edit retain --type 'kubernetes:helm.sh/v3:Release' --stack dev --write"},
	exits:    writeExits,
}

func (p *program) editCommand() *cli.Command {
	command := &cli.Command{
		Name:        "edit",
		Usage:       "change a state without editing JSON",
		ArgsUsage:   "VERB [selectors] [FILE]",
		Description: editHelp.String(),
		Action: func(*cli.Context) error {
			return errors.New("edit needs a verb; `stack-doctor edit --help` lists them")
		},
	}
	for _, verb := range edit.Verbs {
		command.Subcommands = append(command.Subcommands, p.verbCommand(verb))
	}
	return command
}

func (p *program) verbCommand(verb *edit.Verb) *cli.Command {
	options := verb.NewOperation().Options()
	flags := slices.Concat(optionFlags(options), valueFileFlags(options), outputFlags(), stackFlags(), liveWriteFlags())
	read := func(c *cli.Context) (editOptions, error) { return readEditOptions(c, verb) }
	return &cli.Command{
		Name:        verb.Name,
		Usage:       verb.Summary,
		ArgsUsage:   "[FILE]",
		Description: verbHelp(verb).String(),
		Flags:       slices.Concat(flags, guardFlags()),
		Action:      action(read, p.runEdit),
	}
}

func verbHelp(verb *edit.Verb) help {
	example := "stack-doctor edit " + verb.Name + " " + verb.Example + " state.json --write"
	h := help{examples: []string{example}, exits: writeExits}
	if verb.Help != "" {
		h.about = []string{verb.Help}
	}
	if !verb.WholeState {
		h.about = append(h.about, selectorHelp)
	}
	h.about = append(h.about, dryRunHelp, liveWriteHelp)
	return h
}

type editOptions struct {
	writeOptions
	operation *edit.Operation
}

func readEditOptions(c *cli.Context, verb *edit.Verb) (editOptions, error) {
	write, err := readOneWrite(c)
	if err != nil {
		return editOptions{}, err
	}
	write.lineMayHoldSecret = c.IsSet("value") || c.IsSet("json")
	op := verb.NewOperation()
	fillOptions(c, op.Options())
	if err := readValueFile(c, op.Options()); err != nil {
		return editOptions{}, err
	}
	return editOptions{writeOptions: write, operation: op}, op.Validate()
}

func (p *program) runEdit(ctx context.Context, opts editOptions) error {
	for _, option := range opts.operation.Options() {
		if option.State == nil || len(*option.Texts) == 0 {
			continue
		}
		other, err := load(ctx, p.fileSource((*option.Texts)[0]))
		if err != nil {
			return err
		}
		*option.State = other.state
	}
	return p.apply(ctx, opts.writeOptions, func(s *snapshot.Snapshot) (edit.Outcome, error) {
		if err := opts.operation.Selector.Unmatched(s); err != nil {
			return edit.Outcome{}, err
		}
		return opts.operation.Apply(s)
	})
}

// optionFlags returns a flag for each option of a verb or a selector.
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

// fillOptions gives each option the value of its flag.
func fillOptions(c *cli.Context, options []edit.Option) {
	for _, option := range options {
		if option.Flag != nil {
			*option.Flag = c.Bool(option.Name)
		} else {
			*option.Texts = readValues(c, option.Name)
		}
	}
}

func selectorFlags() []cli.Flag { return optionFlags(new(edit.Selector).Options()) }

func readSelector(c *cli.Context) edit.Selector {
	var selector edit.Selector
	fillOptions(c, selector.Options())
	return selector
}
