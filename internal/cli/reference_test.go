package cli

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTheDocsHaveEveryCommand(t *testing.T) {
	page := "# Commands\n\n<!-- Generated from the help by: go test ./internal/cli -update -->\n\n" +
		"Each section is what `--help` prints. A flag that the verbs of `edit` share is listed with the first of them.\n"
	for _, command := range (&program{}).newApp().Commands {
		page += helpSection(t, "##", map[string]bool{}, command.Name)
		listed := map[string]bool{}
		for _, verb := range command.Subcommands {
			page += helpSection(t, "###", listed, command.Name, verb.Name)
		}
	}
	golden(t, filepath.Join(repository, "docs", "commands.md"), page)
}

// helpSection returns a command's help under a heading, without the flags that have been listed already.
func helpSection(t *testing.T, heading string, listed map[string]bool, command ...string) string {
	help := run(t, slices.Concat(command, []string{"--help"})...).exits(0).stdout
	var kept []string
	for line := range strings.Lines(strings.TrimSpace(help)) {
		flag := strings.Join(strings.Fields(line), " ")
		if listed[flag] {
			continue
		}
		listed[flag] = strings.HasPrefix(line, "   --") && strings.Contains(line[3:], "  ")
		kept = append(kept, strings.TrimRight(line, " \n"))
	}
	return "\n" + heading + " " + strings.Join(command, " ") + "\n\n```text\n" + strings.Join(kept, "\n") + "\n```\n"
}
