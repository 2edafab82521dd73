package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// A commandLine is the arguments in the order that the library needs.
type commandLine struct {
	words    []string // the command, then the flags with their values
	operands []string
	// forPulumi are the flags after -- that explain passes on.
	forPulumi []string
}

// arrange puts the command first, then the flags, then the files. urfave/cli would take a flag after
// a file for another file, so that `fix state.json -o out.json` would silently be a dry run.
// It also refuses a second value for a flag that takes one, where the library would silently use the last.
func arrange(commands []*cli.Command, args []string) (commandLine, error) {
	a := arranger{command: &cli.Command{Subcommands: commands}, valueFlags: valueFlagNames(commands), rest: args}
	for len(a.rest) > 0 {
		if err := a.takeArgument(); err != nil {
			return commandLine{}, err
		}
	}
	if err := a.checkRepeats(); err != nil {
		return commandLine{}, err
	}
	if slices.Contains(a.operands, "") {
		return commandLine{}, errors.New("a file name is empty")
	}
	if a.wantsHelp { // the library would take a file for a topic
		a.operands = nil
	}
	return commandLine{words: slices.Concat(a.path, a.flags), operands: a.operands, forPulumi: a.forPulumi}, nil
}

// An arranger sorts arguments into the command's path, flags and operands.
type arranger struct {
	rest       []string // the arguments that are still to be sorted
	valueFlags map[string]bool

	command               *cli.Command // the last one in path
	path, flags, operands []string
	flagNames, forPulumi  []string
	wantsHelp             bool
}

// valueFlagNames returns the names of the flags that take a value. A flag may come before its command, so a name has
// to take a value in all commands or in none.
func valueFlagNames(commands []*cli.Command) map[string]bool {
	names := map[string]bool{}
	for _, command := range withSubcommands(commands) {
		for _, flag := range command.Flags {
			for _, name := range flag.Names() {
				names[name] = takesValue(flag)
			}
		}
	}
	return names
}

func (a *arranger) next() string {
	arg := a.rest[0]
	a.rest = a.rest[1:]
	return arg
}

func (a *arranger) takeArgument() error {
	arg := a.next()
	switch {
	case arg == "--" && a.command.Name == "explain" && len(a.rest) > 0 && isFlag(a.rest[0]):
		a.forPulumi, a.rest = a.rest, nil
	case arg == "--":
		a.operands = append(a.operands, a.rest...)
		a.rest = nil
	case strings.HasPrefix(arg, "-") && arg != "-":
		return a.takeFlag(arg)
	case len(a.command.Subcommands) > 0:
		return a.takeCommand(arg)
	default:
		a.operands = append(a.operands, arg)
	}
	return nil
}

// isFlag reports whether an argument after -- is a flag, and not a file whose name begins like one.
func isFlag(arg string) bool { return strings.HasPrefix(arg, "-") && arg != "-" && !isRegularFile(arg) }

func (a *arranger) takeCommand(name string) error {
	if name == "help" {
		return a.takeFlag("--help")
	}
	subcommand := a.command.Command(name)
	if subcommand == nil {
		choices := strings.Join(subcommandNames(a.command), ", ")
		return fmt.Errorf("unknown command %q; choose one of %s", name, choices)
	}
	a.command = subcommand
	a.path = append(a.path, name)
	return nil
}

var helpSpellings = []string{"--help", "-help", "-h", "--h"}

func (a *arranger) takeFlag(arg string) error {
	name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
	a.flags = append(a.flags, arg)
	a.flagNames = append(a.flagNames, name)
	if slices.Contains(helpSpellings, arg) {
		a.wantsHelp = true
	}
	if hasValue || !a.valueFlags[name] {
		return nil
	}
	if len(a.rest) == 0 {
		return fmt.Errorf("%s needs a value", arg)
	}
	a.flags = append(a.flags, a.next())
	return nil
}

func (a *arranger) checkRepeats() error {
	seen := map[cli.Flag]bool{}
	for _, name := range a.flagNames {
		flag := findFlag(a.command, name)
		if !takesValue(flag) || isRepeatable(flag) {
			continue
		}
		if seen[flag] {
			return fmt.Errorf("--%s is given twice; %s takes one --%[1]s", flag.Names()[0], a.command.Name)
		}
		seen[flag] = true
	}
	return nil
}

func subcommandNames(command *cli.Command) []string {
	names := make([]string, len(command.Subcommands))
	for i, subcommand := range command.Subcommands {
		names[i] = subcommand.Name
	}
	return names
}

// operands returns the arguments that are not flags, and refuses too few or too many.
func operands(c *cli.Context, least, most int) ([]string, error) {
	args := c.Args().Slice()
	usage := c.Command.HelpName + " " + c.Command.ArgsUsage
	switch {
	case len(args) < least:
		return nil, fmt.Errorf("an argument is missing; the usage is: %s", usage)
	case len(args) > most:
		return nil, fmt.Errorf("unexpected argument %q; the usage is: %s", args[most], usage)
	}
	return args, nil
}
