package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"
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

var completionHelp = help{
	about: []string{"Load the script from the shell's start-up file."},
	examples: []string{
		"source <(stack-doctor completion bash)",
		"source <(stack-doctor completion zsh)",
		"stack-doctor completion fish | source",
	},
	exits: exits{ok: "done", trouble: "the shell is not supported"},
}

func (p *program) completionCommand() *cli.Command {
	return &cli.Command{
		Name:        "completion",
		Usage:       "print a script for shell completion",
		ArgsUsage:   strings.Join(shells, " | "),
		Description: completionHelp.String(),
		Action:      action(readCompletionOptions, p.runCompletion),
	}
}

type completionOptions struct{ shell string }

func readCompletionOptions(c *cli.Context) (completionOptions, error) {
	_, err := operands(c, 1, 1)
	return completionOptions{shell: c.Args().First()}, err
}

func (p *program) runCompletion(_ context.Context, opts completionOptions) error {
	script, known := completionScripts[opts.shell]
	if !known {
		return fmt.Errorf("there is no completion for %q; choose one of %s", opts.shell, strings.Join(shells, ", "))
	}
	_, err := io.WriteString(p.stdout, script)
	return err
}

// complete prints the candidates for the last of the typed words, which may be empty or unfinished.
func (p *program) complete(app *cli.App, typed []string) error {
	typed = append([]string{"", ""}, typed...) // so that there always are two
	current, previous := typed[len(typed)-1], typed[len(typed)-2]
	command := &cli.Command{Subcommands: app.Commands, Flags: app.Flags}
	for _, word := range typed[:len(typed)-1] {
		command = cmp.Or(command.Command(word), command)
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

// candidates returns what may stand in the place of current: a value of the flag before it, a flag, an operand or
// a subcommand.
func candidates(command *cli.Command, previous, current string) []string {
	if strings.HasPrefix(previous, "-") {
		flag := findFlag(command, strings.TrimLeft(previous, "-"))
		if known, ok := flag.(completable); ok {
			return known.choices()
		}
		if takesValue(flag) {
			return nil
		}
	}
	switch {
	case strings.HasPrefix(current, "-"):
		flags := []string{"--help"}
		for _, flag := range command.Flags {
			flags = append(flags, "--"+flag.Names()[0])
		}
		return flags
	case command.Name == "checks":
		return allCheckIDs()
	case command.Name == "completion":
		return shells
	}
	return subcommandNames(command)
}
