package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/doctor"
)

// completeCommand is what the scripts call, with the words so far. It prints the candidates for the last
// of them, a line each. Where it prints none, the shell offers file names.
const completeCommand = "__complete"

var completionScripts = map[string]string{
	"bash": `_stack_doctor() {
    local IFS=$'\n'
    COMPREPLY=($(stack-doctor __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _stack_doctor stack-doctor
`,
	"zsh": `#compdef stack-doctor
_stack-doctor() {
    local -a candidates
    candidates=(${(f)"$(stack-doctor __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
    if (( $#candidates )); then compadd -a candidates; else _files; fi
}
if [[ $funcstack[1] == _stack-doctor ]]; then _stack-doctor "$@"; else compdef _stack-doctor stack-doctor; fi
`,
	"fish": `function __stack_doctor_candidates
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    stack-doctor __complete $words[2..] "$current" 2>/dev/null
end
complete -c stack-doctor -f -n '__stack_doctor_candidates | string length -q' -a '(__stack_doctor_candidates)'
`,
}

var shells = []string{"bash", "zsh", "fish"}

func (p *program) completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", Usage: "print a script for shell completion", ArgsUsage: strings.Join(shells, " | "),
		Description: help("Load the script from the shell's start-up file.",
			"source <(stack-doctor completion bash)\nsource <(stack-doctor completion zsh)\nstack-doctor completion fish | source",
			"0 done, 2 the shell is not known"),
		Action: func(c *cli.Context) error {
			args, err := operands(c, 1, 1)
			if err != nil {
				return err
			}
			script, known := completionScripts[args[0]]
			if !known {
				return fmt.Errorf("there is completion for %s, not for %q", strings.Join(shells, ", "), args[0])
			}
			_, err = io.WriteString(p.stdout, script)
			return err
		},
	}
}

func (p *program) complete(app *cli.App, typed []string) error {
	typed = append([]string{"", ""}, typed...)
	current, previous := typed[len(typed)-1], typed[len(typed)-2]
	command := &cli.Command{Subcommands: app.Commands, Flags: app.Flags}
	for _, word := range typed[:len(typed)-1] {
		if i := slices.IndexFunc(command.Subcommands, func(c *cli.Command) bool { return c.Name == word }); i >= 0 {
			command = command.Subcommands[i]
		}
	}
	for _, candidate := range candidates(command, previous, current) {
		if !strings.HasPrefix(candidate, current) {
			continue
		}
		if _, err := fmt.Fprintln(p.stdout, candidate); err != nil {
			return err
		}
	}
	return nil
}

func candidates(command *cli.Command, previous, current string) (words []string) {
	var checks []string
	for _, check := range doctor.Checks() {
		checks = append(checks, check.ID)
	}
	flags := []string{"--help"}
	for _, flag := range command.Flags {
		flags = append(flags, "--"+flag.Names()[0])
		if !takesValue(flag) || !strings.HasPrefix(previous, "-") || !slices.Contains(flag.Names(), strings.TrimLeft(previous, "-")) {
			continue
		}
		usage := flag.(cli.DocGenerationFlag).GetUsage() //nolint:forcetypeassert // takesValue has checked
		if _, choices, has := strings.Cut(usage, choicesMark); has {
			return strings.Split(choices, ", ")
		}
		if strings.Contains(usage, "`CHECK`") {
			return checks
		}
		return nil
	}
	switch {
	case strings.HasPrefix(current, "-"):
		return flags
	case command.Name == "checks":
		return checks
	case command.Name == "completion":
		return shells
	}
	for _, subcommand := range command.Subcommands {
		words = append(words, subcommand.Name)
	}
	return words
}
