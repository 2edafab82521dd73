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
}

// arrange puts the command first, then the flags, then the files. urfave/cli would take a flag after
// a file for another file, so that `fix state.json -o out.json` would silently be a dry run.
func arrange(commands []*cli.Command, args []string) (commandLine, error) {
	known := map[string]cli.Flag{}
	collectFlags(commands, known)
	var path, flags, operands []string
	seen, wantsHelp := map[cli.Flag]bool{}, false
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			operands = append(operands, args[i+1:]...)
			break
		}
		if arg == "-" || !strings.HasPrefix(arg, "-") {
			switch next := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.Name == arg }); {
			case len(commands) == 0:
				operands = append(operands, arg)
			case next >= 0:
				path, commands = append(path, arg), commands[next].Subcommands
			case arg == "help":
				flags, wantsHelp = append(flags, "--help"), true
			default:
				return commandLine{}, unknownCommand(arg, commands)
			}
			continue
		}
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		flags = append(flags, arg)
		wantsHelp = wantsHelp || arg == "--help" || arg == "-help" || arg == "-h" || arg == "--h"
		flag := known[name]
		if _, single := flag.(*cli.StringFlag); single && seen[flag] {
			return commandLine{}, fmt.Errorf("--%s is given twice", flag.Names()[0])
		}
		if seen[flag] = true; takesValue(flag) && !hasValue {
			if i++; i == len(args) {
				return commandLine{}, fmt.Errorf("%s needs a value", arg)
			}
			flags = append(flags, args[i])
		}
	}
	if slices.Contains(operands, "") {
		return commandLine{}, errors.New("a file name is empty")
	}
	if wantsHelp { // the library would take a file for a topic
		operands = nil
	}
	return commandLine{slices.Concat(path, flags), operands}, nil
}

// collectFlags gathers the flags of all commands. A name either takes a value in all of them or in none.
func collectFlags(commands []*cli.Command, into map[string]cli.Flag) {
	for _, command := range commands {
		for _, flag := range command.Flags {
			for _, name := range flag.Names() {
				if _, isList := into[name].(*cli.StringSliceFlag); !isList {
					into[name] = flag
				}
			}
		}
		collectFlags(command.Subcommands, into)
	}
}

func takesValue(flag cli.Flag) bool {
	documented, ok := flag.(cli.DocGenerationFlag)
	return ok && documented.TakesValue()
}

func unknownCommand(name string, commands []*cli.Command) error {
	names := make([]string, len(commands))
	for i, command := range commands {
		names[i] = command.Name
	}
	return fmt.Errorf("unknown command %q; here it is one of %s", name, strings.Join(names, ", "))
}

// operands returns the arguments that are not flags, and refuses too few or too many.
func operands(c *cli.Context, least, most int) ([]string, error) {
	args := c.Args().Slice()
	switch {
	case len(args) < least:
		return nil, fmt.Errorf("an argument is missing; the usage is: %s %s", c.Command.HelpName, c.Command.ArgsUsage)
	case len(args) > most:
		return nil, fmt.Errorf("unexpected argument %q; the usage is: %s %s", args[most], c.Command.HelpName, c.Command.ArgsUsage)
	}
	return args, nil
}

func boolFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func textFlag(name, usage string, aliases ...string) cli.Flag {
	// An empty value is mostly an unset shell variable, and must not pass for an absent flag.
	return &cli.StringFlag{Name: name, Usage: usage, Aliases: aliases, Action: func(_ *cli.Context, value string) error {
		if value == "" {
			return fmt.Errorf("--%s is empty", name)
		}
		return nil
	}}
}

func listFlag(name, usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: name, Usage: usage, KeepSpace: true}
}

// choiceFlag takes one of a few words, of which the first is the default.
func choiceFlag(name, usage string, choices ...string) cli.Flag {
	return &cli.StringFlag{
		Name: name, Value: choices[0], Usage: usage + choicesMark + strings.Join(choices, ", "),
		Action: func(_ *cli.Context, value string) error {
			if !slices.Contains(choices, value) {
				return fmt.Errorf("--%s is one of %s, not %q", name, strings.Join(choices, ", "), value)
			}
			return nil
		},
	}
}

// choicesMark comes before the choices in a flag's usage, where completion finds them.
const choicesMark = "; one of "

func formatFlag(choices ...string) cli.Flag {
	return choiceFlag("format", "the output's `FORMAT`", choices...)
}

func verboseFlag() cli.Flag { return boolFlag("verbose", "show notes, and long lists in full") }

func stackFlags() []cli.Flag {
	return []cli.Flag{
		listFlag("stack", "work on the live stack `NAME`, through the pulumi CLI"),
		textFlag("cwd", "run pulumi in the project's `DIR`"),
	}
}

func configFlag() cli.Flag {
	return textFlag("config", "read this `FILE`, not the nearest .stack-doctor.yaml")
}

func evidenceFlags() []cli.Flag {
	return []cli.Flag{textFlag("preview", "settle doubtful names with this `FILE` from pulumi preview --json"), configFlag()}
}
