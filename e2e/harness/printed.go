package harness

import (
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/creack/pty"
)

var (
	// A line of prose can begin with a program's name too, but not with one of its commands.
	commandLine = regexp.MustCompile(
		`^((printenv \w+ \| )?pulumi [a-z]+|` +
			`stack-doctor (scan|fix|edit|restore|import|explain|list|checks|diff|history|migrate|recover))( |$)`)
	quotation   = regexp.MustCompile("`([^`]+)`")
	undoHeading = regexp.MustCompile(`(?i)^to (undo|go back)`)
)

// Lines are lines of text output, without their indentation.
type Lines []string

// Lines returns the output's lines.
func (r Result) Lines() Lines { return LinesOf(r.Stdout + r.Stderr) }

// LinesOf returns a text's lines.
func LinesOf(text string) Lines {
	var lines Lines
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

// Commands returns the lines that are commands.
func (l Lines) Commands() (commands []string) {
	for _, line := range l {
		if isCommand(line) {
			commands = append(commands, line)
		}
	}
	return commands
}

// isCommand is false for a line that says that a command has failed.
func isCommand(line string) bool {
	return commandLine.MatchString(line) && !strings.Contains(line, " failed (exit status ")
}

func purposeOf(line string) (purpose string, isOption bool) {
	purpose, isOption = strings.CutPrefix(line, "Option:")
	return strings.TrimSpace(purpose), isOption
}

// Purposes returns what each option is for.
func (l Lines) Purposes() (purposes []string) {
	for _, line := range l {
		if purpose, isOption := purposeOf(line); isOption {
			purposes = append(purposes, purpose)
		}
	}
	return purposes
}

// Option returns the commands of the first option whose purpose begins in the given way, or nil.
func (l Lines) Option(start string) []string {
	return l.commandsBelow(slices.IndexFunc(l, func(line string) bool {
		purpose, isOption := purposeOf(line)
		return isOption && strings.HasPrefix(purpose, start)
	}))
}

// Steps returns the commands that are not those of an option.
func (l Lines) Steps() []string { return l.withoutOptions().Commands() }

func (l Lines) withoutOptions() (rest Lines) {
	inOption := false
	for _, line := range l {
		if !isCommand(line) {
			_, inOption = purposeOf(line)
		}
		if !inOption {
			rest = append(rest, line)
		}
	}
	return rest
}

// Quoted returns the commands that the prose names between backticks, wherever lines break.
func (l Lines) Quoted() []string {
	var commands []string
	for _, match := range quotation.FindAllStringSubmatch(strings.Join(l, " "), -1) {
		if commandLine.MatchString(match[1]) {
			commands = append(commands, match[1])
		}
	}
	return commands
}

// After returns the first run of commands below the first line that holds the text, or nil.
func (l Lines) After(text string) []string {
	return l.commandsBelow(slices.IndexFunc(l, func(line string) bool { return strings.Contains(line, text) }))
}

// Undo returns the commands that the output gives for going back, or nil.
func (l Lines) Undo() []string { return l.commandsBelow(slices.IndexFunc(l, undoHeading.MatchString)) }

// Next returns the first run of commands that is neither an option nor the undo. Later ones are alternatives.
func (l Lines) Next() []string {
	l = l.withoutOptions()
	if undo := slices.IndexFunc(l, undoHeading.MatchString); undo >= 0 {
		l = l[:undo]
	}
	return l.commandsBelow(slices.IndexFunc(l, isCommand))
}

func (l Lines) commandsBelow(from int) []string {
	if from < 0 {
		return nil
	}
	var commands []string
	for _, line := range l[from:] {
		if isCommand(line) {
			commands = append(commands, line)
		} else if commands != nil {
			break
		}
	}
	return commands
}

// JSONCommands returns the commands of all the findings or causes in the JSON of scan or explain, in order.
func (r Result) JSONCommands() (commands []string) {
	r.t.Helper()
	type advised []struct{ Commands []string }
	var report struct {
		Causes advised
		States []struct{ Findings advised }
	}
	if err := json.Unmarshal([]byte(r.Stdout), &report); err != nil {
		r.t.Fatalf("%v in %s", err, r)
	}
	all := report.Causes
	for _, state := range report.States {
		all = append(all, state.Findings...)
	}
	for _, one := range all {
		commands = append(commands, one.Commands...)
	}
	return commands
}

// Fill replaces placeholders, which are whole words in capitals. pairs are each placeholder and its value.
func (p *Project) Fill(line string, pairs ...string) string {
	p.Helper()
	words := strings.Split(line, " ")
	for pair := range slices.Chunk(pairs, 2) {
		if stem := strings.TrimSuffix(pair[0], ".json"); stem != strings.ToUpper(stem) {
			p.Fatalf("%s is not a placeholder, and the rest of a line must run unchanged", pair[0])
		}
		for i, word := range words {
			if word == pair[0] {
				words[i] = "'" + strings.ReplaceAll(pair[1], "'", `'\''`) + "'"
			}
		}
	}
	return strings.Join(words, " ")
}

// Paste runs a printed line, unchanged, in a shell. Whatever it asks is answered with yes.
func (p *Project) Paste(line string) Result {
	p.Helper()
	keyboard, terminal, err := pty.Open()
	p.Must(err)
	defer func() { _, _ = keyboard.Close(), terminal.Close() }()
	_, err = io.WriteString(keyboard, "yes\n")
	p.Must(err)
	asks := !strings.Contains(line, " --preview-only") // Pulumi refuses a yes where it has no question
	cmd := p.Command(fmt.Sprint("PULUMI_SKIP_CONFIRMATIONS=", asks), "bash", "-o", "pipefail", "-c", line)
	cmd.Stdin = terminal
	return p.run(cmd, line)
}

// Pursue pastes the lines in turn. Where the last is one of stack-doctor, it goes on with what that prints as the next
// step, to the end: a dry run prints the real command, and that the import. It returns all that ran.
func (p *Project) Pursue(lines ...string) []Result {
	p.Helper()
	return p.FillAndPursue(lines)
}

// FillAndPursue is Pursue for lines with placeholders, which are given as for Fill.
func (p *Project) FillAndPursue(lines []string, fill ...string) []Result {
	p.Helper()
	const longestChain = 20
	var results []Result
	for len(lines) > 0 {
		line := p.Fill(lines[0], fill...)
		result := p.Paste(line)
		p.Log(result)
		// stack-doctor exits with 1 where findings are left.
		ours := strings.Contains(line, "stack-doctor ")
		if result.Code != 1 || !ours {
			result.Exits(0)
		}
		if results = append(results, result); len(results) > longestChain {
			p.Fatal("the printed commands do not come to an end")
		}
		if lines = lines[1:]; len(lines) == 0 && ours {
			lines = result.next()
		}
	}
	return results
}

func (r Result) next() []string {
	if strings.HasPrefix(r.Line, "stack-doctor recover") { // its steps are no alternatives
		return r.Lines().Commands()
	}
	// A dry run does not repeat a line that may hold a secret.
	if strings.Contains(r.Stdout, "run it again with --write") {
		return []string{r.Line + " --write"}
	}
	return r.Lines().Next()
}
