package cli

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// A help is a command's description, as --help and docs/commands.md show it.
type help struct {
	about    []string // paragraphs
	examples []string // command lines
	exits    exits
}

// exits say what each exit code of a command means. findings is empty if the command never exits with 1.
type exits struct{ ok, findings, trouble string }

const (
	examplesHeading = "Example:"
	exitsHeading    = "Exit codes:"
)

// String lays out the paragraphs, the examples and the exit codes, with an empty line between each.
func (h help) String() string {
	const width = 100
	var lines []string
	for _, paragraph := range h.about {
		lines = append(lines, report.Wrap("", suggest.Respell(paragraph), width)...)
		lines = append(lines, "")
	}
	lines = append(lines, examplesHeading)
	for _, example := range h.examples {
		lines = append(lines, "  "+strings.Replace(example, "stack-doctor", suggest.Program(), 1))
	}
	lines = append(lines, "", exitsHeading, "  0  "+h.exits.ok)
	if h.exits.findings != "" {
		lines = append(lines, "  1  "+h.exits.findings)
	}
	lines = append(lines, "  2  "+h.exits.trouble)
	return strings.Join(lines, "\n")
}

// The paragraphs that several commands share.
const (
	dryRunHelp = "Without --write or -o this is a dry run: it shows the change, and writes nothing."

	liveWriteHelp = "Do not update a stack while you write to it with --stack. Pulumi has no lock that spans export " +
		"and import, so an update that ran just before the import would be lost."

	batchHelp = "With many stacks it plans all of them first, and one refusal stops all. " +
		"It then changes them one by one, and ends with a summary."

	selectorHelp = "A resource must match each kind of selector that you give. " +
		"Repeat a selector to match any of its values."
)

var writeExits = exits{
	ok:       "done, or nothing to do",
	findings: "--verify failed",
	trouble:  "the change is refused, also in a dry run, or the command could not run",
}
