package released

import (
	"regexp"
	"strings"
	"testing"
)

func TestCommandsAndFlagsAreKept(t *testing.T) {
	wantKept(t, "commands.facts", commandFacts(t, ""))
}

var (
	// A row of the help, such as "   scan   find every fault" or "   --output FILE, -o FILE   write the result".
	helpRow     = regexp.MustCompile(`(?m)^   (\S.*?)  +(.*)$`)
	defaultNote = regexp.MustCompile(`\(default: "(.*)"\)$`)
)

// commandFacts reads a command, its flags and its subcommands from the lists in its help.
func commandFacts(t *testing.T, command string) []string {
	facts := []string{strings.TrimSpace("stack-doctor" + command)}
	for section := range strings.SplitSeq(output(t, 0, command+" --help"), "\n\n") {
		heading, rows, _ := strings.Cut(section, "\n")
		for _, row := range helpRow.FindAllStringSubmatch(rows, -1) {
			switch {
			case heading == "COMMANDS:":
				facts = append(facts, commandFacts(t, command+" "+row[1])...)
			case strings.HasSuffix(heading, "OPTIONS:"):
				for _, fact := range flagFacts(t, command, row[1], row[2]) {
					facts = append(facts, "stack-doctor"+command+" "+fact)
				}
			}
		}
	}
	return facts
}

func flagFacts(t *testing.T, command, spellings, usage string) []string {
	spellings, _, repeats := strings.Cut(spellings, " [")
	names := strings.Split(spellings, ", ")
	name, _, takesValue := strings.Cut(names[0], " ")
	facts := []string{name + " is a switch"}
	if takesValue {
		facts = []string{name + " takes a value"}
	}
	if repeats {
		facts = append(facts, name+" may be repeated")
	}
	for _, alias := range names[1:] {
		facts = append(facts, name+" is also "+strings.Fields(alias)[0])
	}
	if note := defaultNote.FindStringSubmatch(usage); note != nil {
		facts = append(facts, name+" defaults to "+note[1])
		// Completion scripts that people have installed ask in this way.
		typed := strings.Fields("__complete" + command + " " + name)
		for choice := range strings.FieldsSeq(run(t, append(typed, "")...).stdout) {
			facts = append(facts, name+" can be "+choice)
		}
	}
	return facts
}

var exitCodes = map[int][]string{
	0: {
		"--version", "--help", "checks", "checks autoname-missing",
		"completion bash", "completion zsh", "completion fish",
		"scan healthy.json", "scan warning.json", "scan damaged.json --fail-on never",
		"fix damaged.json", "fix healthy.json", "fix damaged.json --write", "fix --write damaged.json",
		"fix damaged.json -o out.json", "fix damaged.json --output -", "fix warning.json --include-review",
		"explain quiet.preview.json", "list healthy.json", "list --format tree healthy.json",
		"list --format urns --type aws:* healthy.json", "edit protect --name worker healthy.json --write",
		"edit protect --name logs healthy.json", "edit forget --name logs --include-protected healthy.json",
		"migrate migration.yaml unmigrated.json", "migrate migration.yaml migrated.json --check",
		"diff healthy.json healthy.json", "restore --from healthy.json mixed/damaged.json",
		"restore --from healthy.json healthy.json", "unmanaged --objects objects.json cluster.json",
		"unmanaged --objects objects.json cluster.json --format names --managed-fields-shown",
	},
	1: {
		"scan damaged.json", "scan --verbose damaged.json", "scan damaged.json --format markdown", "scan backend",
		"scan healthy.json damaged.json", "scan warning.json --fail-on warning", "scan warning.json --fail-on note",
		"fix damaged.json --skip autoname-missing", "fix damaged.json --only resource-order",
		"explain causes.preview.json", "explain causes.preview.json --format markdown",
		"migrate migration.yaml unmigrated.json --check", "diff healthy.json damaged.json",
		"history backend --stack dev",
	},
	2: {
		"no-such-command", "scan --no-such-flag", "scan healthy.json --format no-such-format", "checks no-such-check",
		"completion no-such-shell", "scan no-such-file.json", "scan mixed/broken.json", "scan mixed",
		"scan --stack dev",
		"scan healthy.json --config migration.yaml", "fix mixed/broken.json --write", "fix damaged.json healthy.json",
		"explain failed.preview.json", "explain healthy.json", "edit protect healthy.json",
		"edit protect --name no-such-name healthy.json", "edit forget --name logs healthy.json",
		"migrate config.yaml healthy.json", "diff healthy.json", "diff healthy.json mixed/broken.json",
		"restore healthy.json", "unmanaged healthy.json", "history backend --stack no-such-stack",
		"history torn --stack dev",
		"edit rename --name worker --to a --to b healthy.json",
		"edit restack --to-stack a --to-stack b healthy.json",
		"edit restack --to-project a --to-project b healthy.json",
		"edit set --name worker --path inputs.note --value a --value b healthy.json",
		"edit set --name worker --path inputs.note --json 1 --json 2 healthy.json",
		"history backend --stack dev --stack dev",
	},
}

func TestExitCodesAreKept(t *testing.T) {
	for code, commands := range exitCodes {
		for _, command := range commands {
			t.Run(command, func(t *testing.T) {
				enterCopy(t)
				output(t, code, command)
			})
		}
	}
}
