package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
)

// In a flag's usage, the word between backticks is the name that help gives to its value.

func boolFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

// textFlag takes one value. It refuses an empty one, which is mostly a shell variable that is not set, and must not
// pass for an absent flag.
func textFlag(name, usage string, aliases ...string) cli.Flag {
	refuseEmpty := func(_ *cli.Context, value string) error {
		if value == "" {
			return fmt.Errorf("--%s is empty", name)
		}
		return nil
	}
	return &cli.StringFlag{Name: name, Usage: usage, Aliases: aliases, Action: refuseEmpty}
}

// listFlag may be repeated.
func listFlag(name, usage string) *cli.StringSliceFlag {
	return &cli.StringSliceFlag{Name: name, Usage: usage, KeepSpace: true}
}

// A completable flag knows the values that it takes.
type completable interface{ choices() []string }

// A wordFlag takes one of a few words.
type wordFlag struct {
	*cli.StringFlag
	words []string
}

func (f *wordFlag) choices() []string { return f.words }

// choiceFlag takes one of the choices, of which the first is the default.
func choiceFlag(name, usage string, choices ...string) cli.Flag {
	flag := &cli.StringFlag{Name: name, Value: choices[0], Usage: usage + "; one of " + strings.Join(choices, ", ")}
	flag.Action = func(_ *cli.Context, value string) error { return checkChoices(name, choices, value) }
	return &wordFlag{StringFlag: flag, words: choices}
}

// A wordsFlag is a wordFlag that may be repeated.
type wordsFlag struct {
	*cli.StringSliceFlag
	words []string
}

func (f *wordsFlag) choices() []string { return f.words }

// choicesFlag is a choiceFlag that may be repeated. Its reader gets no value for the default.
func choicesFlag(name, usage string, choices ...string) cli.Flag {
	flag := listFlag(name, usage+"; one of "+strings.Join(choices, ", "))
	flag.DefaultText = strconv.Quote(choices[0])
	flag.Action = func(_ *cli.Context, values []string) error { return checkChoices(name, choices, values...) }
	return &wordsFlag{StringSliceFlag: flag, words: choices}
}

func checkChoices(flag string, choices []string, values ...string) error {
	for _, value := range values {
		if !slices.Contains(choices, value) {
			return fmt.Errorf("--%s must be one of %s, not %q", flag, strings.Join(choices, ", "), value)
		}
	}
	return nil
}

// A checkListFlag takes the IDs of checks, repeated or with commas. readCheckIDs reads it.
type checkListFlag struct{ *cli.StringSliceFlag }

func (*checkListFlag) choices() []string { return allCheckIDs() }

func checksFlag(name, usage string) cli.Flag { return &checkListFlag{listFlag(name, usage)} }

func allCheckIDs() []string {
	var ids []string
	for _, check := range doctor.Checks() {
		ids = append(ids, check.ID)
	}
	return ids
}

func readCheckIDs(c *cli.Context, flag string) ([]string, error) {
	var ids []string
	for _, value := range c.StringSlice(flag) {
		for id := range strings.SplitSeq(value, ",") {
			check, err := config.FindCheck(strings.TrimSpace(id))
			if err != nil {
				return nil, fmt.Errorf("--%s: %w", flag, err)
			}
			ids = append(ids, check.ID)
		}
	}
	return ids, nil
}

// readValues returns all that was given for a flag, whether it takes one value or may be repeated.
func readValues(c *cli.Context, name string) []string {
	switch {
	case !c.IsSet(name):
		return nil
	case isRepeatable(findFlag(c.Command, name)):
		return c.StringSlice(name)
	}
	return []string{c.String(name)}
}

// findFlag returns the command's flag with a name or alias, or nil.
func findFlag(command *cli.Command, name string) cli.Flag {
	for _, flag := range command.Flags {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

func takesValue(flag cli.Flag) bool {
	documented, ok := flag.(cli.DocGenerationFlag)
	return ok && documented.TakesValue()
}

func isRepeatable(flag cli.Flag) bool {
	list, ok := flag.(cli.DocGenerationSliceFlag)
	return ok && list.IsSliceFlag()
}

// The values of --format.
const (
	formatText      = "text"
	formatJSON      = "json"
	formatSARIF     = "sarif"
	formatMarkdown  = "markdown"
	formatHTML      = "html"
	formatTable     = "table"
	formatTree      = "tree"
	formatURNs      = "urns"
	formatNames     = "names"
	formatMigration = "migration"
)

func formatFlag(choices ...string) cli.Flag {
	return choiceFlag("format", "print in this `FORMAT`", choices...)
}

func verboseFlag() cli.Flag { return boolFlag("verbose", "show notes, and long lists in full") }
