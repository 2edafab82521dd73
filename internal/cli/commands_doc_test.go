package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/report"
)

const referenceHead = `# Command reference

<!-- Generated from the help by: go test ./internal/cli -update -->

` + "`stack-doctor COMMAND --help`" + ` prints the same text. Flags may come before or after files.
A flag with a value may be given only once, unless it is marked as repeatable.
`

func TestTheDocsHaveEveryCommand(t *testing.T) {
	app := (&program{}).newApp()
	page := &reference{uses: map[string]int{}}
	for _, command := range withSubcommands(app.Commands) {
		for _, flag := range command.Flags {
			page.uses[flagRow(flag)]++
		}
	}
	page.WriteString(referenceHead)
	page.index(nil, app.Commands)
	for _, command := range app.Commands {
		page.command([]string{command.Name}, command, nil)
	}
	page.WriteString("\n## Shared flags\n")
	page.flagTable(page.shared)
	golden(t, filepath.Join(repository, "docs", "commands.md"), page.String())
}

// A reference is docs/commands.md as it is being written.
type reference struct {
	strings.Builder
	uses   map[string]int // how many commands have each row of flags
	shared []string       // the rows that are left for the end of the page
}

// A flag is shared if this many commands describe it in the same words.
const sharedFrom = 3

func (r *reference) printf(format string, args ...any) { fmt.Fprintf(&r.Builder, format, args...) }

func (r *reference) index(parent []string, commands []*cli.Command) {
	r.WriteString("\n| Command | Use it to |\n| --- | --- |\n")
	for _, command := range commands {
		path := slices.Concat(parent, []string{command.Name})
		r.printf("| [`%s`](#%s) | %s |\n", strings.Join(path, " "), strings.Join(path, "-"), command.Usage)
	}
}

// command writes a command's section, without the parts of the help that its parent has shown.
func (r *reference) command(path []string, command *cli.Command, shown []string) {
	name := strings.Join(path, " ")
	r.printf("\n%s %s\n", strings.Repeat("#", len(path)+1), name)
	r.paragraph(strings.ToUpper(command.Usage[:1]) + command.Usage[1:] + ".")
	usage := "stack-doctor " + name
	if len(command.Flags) > 0 {
		usage += " [flags]"
	}
	r.printf("\n```text\n%s %s\n```\n", usage, command.ArgsUsage)

	parts := strings.Split(command.Description, "\n\n")
	for _, part := range parts {
		if !slices.Contains(shown, part) {
			r.helpPart(part)
		}
	}
	r.flags(command.Flags)
	if len(command.Subcommands) > 0 {
		r.index(path, command.Subcommands)
	}
	for _, verb := range command.Subcommands {
		r.command(slices.Concat(path, []string{verb.Name}), verb, parts)
	}
}

// helpPart writes a paragraph, the examples or the exit codes.
func (r *reference) helpPart(part string) {
	heading, body, _ := strings.Cut(strings.ReplaceAll(part, "\n  ", "\n"), "\n")
	switch heading {
	case examplesHeading:
		r.printf("\n%s\n\n```sh\n%s\n```\n", heading, body)
	case exitsHeading:
		r.WriteString("\n| Exit code | Meaning |\n| --- | --- |\n")
		for line := range strings.SplitSeq(body, "\n") {
			code, meaning, _ := strings.Cut(line, "  ")
			r.printf("| %s | %s |\n", code, markdown(meaning))
		}
	default:
		r.paragraph(markdown(part))
	}
}

func (r *reference) paragraph(text string) {
	r.printf("\n%s\n", strings.Join(report.Wrap("", text, 120), "\n"))
}

// flags writes a table of a command's own flags, and only the names of the shared ones.
func (r *reference) flags(flags []cli.Flag) {
	var own, sharedNames []string
	for _, flag := range flags {
		row := flagRow(flag)
		if r.uses[row] < sharedFrom {
			own = append(own, row)
			continue
		}
		sharedNames = append(sharedNames, "`--"+flag.Names()[0]+"`")
		if !slices.Contains(r.shared, row) {
			r.shared = append(r.shared, row)
		}
	}
	if own != nil {
		r.flagTable(own)
	}
	if sharedNames != nil {
		r.paragraph("[Shared flags](#shared-flags): " + strings.Join(sharedNames, ", ") + ".")
	}
}

func (r *reference) flagTable(rows []string) {
	r.printf("\n| Flag | Meaning |\n| --- | --- |\n%s\n", strings.Join(rows, "\n"))
}

// flagRow turns a flag's line in the help into the row of a table.
func flagRow(flag cli.Flag) string {
	spellings, usage, _ := strings.Cut(flag.String(), "\t")
	spellings, _, _ = strings.Cut(spellings, " [")
	if isRepeatable(flag) {
		usage += " (repeatable)"
	}
	return fmt.Sprintf("| `%s` | %s |", strings.ReplaceAll(spellings, ", ", "`, `"), markdown(usage))
}

// markdown joins the lines of help, and sets as code the words that are flags or that Markdown would misread.
func markdown(text string) string {
	words := strings.Fields(text)
	inCode := false
	for i, word := range words {
		bare := strings.TrimRight(word, ".,:;")
		isCode := strings.HasPrefix(word, "-") || strings.ContainsAny(word, "_*[<")
		if strings.Contains(word, "`") {
			inCode = inCode != (strings.Count(word, "`")%2 == 1)
		} else if isCode && !inCode {
			words[i] = "`" + bare + "`" + word[len(bare):]
		}
	}
	return strings.Join(words, " ")
}
