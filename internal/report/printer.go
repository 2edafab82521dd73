// Package report writes results for people and for programs, one file a format or subject.
package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/words"
)

// A Style is a terminal colour.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

var severityStyles = map[doctor.Severity]Style{doctor.Error: "1;31", doctor.Warning: "1;33", doctor.Note: Cyan}

// A Printer writes lines of text. Whatever they hold stays text: control characters are escaped.
type Printer struct {
	out    *bufio.Writer
	colour bool
	// Verbose lifts the limits on how much of a long list is shown.
	Verbose bool
}

// NewPrinter returns a printer, which must be flushed.
func NewPrinter(out io.Writer, colour bool) *Printer {
	return &Printer{out: bufio.NewWriterSize(out, 64<<10), colour: colour}
}

// Flush writes what is buffered, and returns the first error of any write.
func (p *Printer) Flush() error { return p.out.Flush() }

// Line writes one line.
func (p *Printer) Line(style Style, text string) {
	if text = words.Plain(text); p.colour && style != Plain {
		text = "\x1b[" + string(style) + "m" + text + "\x1b[0m"
	}
	_, _ = p.out.WriteString(text + "\n") // Flush reports it
}

// Linef writes one formatted line.
func (p *Printer) Linef(style Style, format string, args ...any) {
	p.Line(style, fmt.Sprintf(format, args...))
}

// Blank writes an empty line.
func (p *Printer) Blank() { p.Line(Plain, "") }

// width is where prose is wrapped. URNs and commands never are, so that they can be copied.
const width = 110

// Paragraph writes prose after a label, wrapped to line up with the end of the label.
func (p *Printer) Paragraph(label, text string) {
	for _, line := range Wrap(label, text, width) {
		p.Line(Plain, line)
	}
}

// Wrap breaks text into lines at spaces, other than those in `code`. The first starts with label.
func Wrap(label, text string, width int) []string {
	var lines []string
	line, empty, pending := label, true, ""
	for word := range strings.SplitSeq(text, " ") {
		if pending += word; strings.Count(pending, "`")%2 == 1 {
			pending += " "
			continue
		}
		if !empty && len(line)+1+len(pending) > width {
			lines, line, empty = append(lines, line), strings.Repeat(" ", len(label)), true
		}
		if !empty {
			line += " "
		}
		line, empty, pending = line+pending, false, ""
	}
	return append(lines, strings.TrimRight(line+" "+pending, " "))
}

// limit returns how many of n items to show.
func (p *Printer) limit(n, most int) int {
	if p.Verbose {
		return n
	}
	return min(n, most)
}

// A Target says how a printed command names the state that it is for.
type Target struct {
	File        string
	Stack, Dir  string
	NeedsOutput bool // the file cannot be rewritten in place
	// Evidence are the flags that gave the scan more to go on, which a fix needs too.
	Evidence []string
}

// DefaultFile is the state that commands read when none is named.
const DefaultFile = "state.json"

// Command returns a stack-doctor command line for the target.
func (t Target) Command(args ...string) string {
	args = slices.Clone(args)
	if args[0] == "fix" {
		args = append(args, t.Evidence...)
	}
	switch write := slices.Index(args, "--write"); {
	case t.Stack != "" && !slices.Contains(args[:min(len(args), 2)], "restack"): // that one takes a file
		args = append(args, t.StackFlags()...)
	case t.File == "":
		args = append(args, DefaultFile)
	case t.NeedsOutput && write >= 0:
		args = append(slices.Replace(args, write, write+1, "-o", "repaired.json"), words.FileArgument(t.File))
	default:
		args = append(args, words.FileArgument(t.File))
	}
	return words.Command(append([]string{"stack-doctor"}, args...)...)
}

// StackFlags returns the flags that name a live stack, which pulumi and stack-doctor spell alike.
func (t Target) StackFlags() []string {
	switch {
	case t.Stack == "":
		return nil
	case t.Dir == "":
		return []string{"--stack", t.Stack}
	}
	return []string{"--stack", t.Stack, "--cwd", t.Dir}
}

// Pulumi returns a pulumi command line for the target.
func (t Target) Pulumi(args ...string) string {
	return words.Command(slices.Concat([]string{"pulumi"}, args, t.StackFlags())...)
}

// schemaVersion is that of every JSON report. Fields are only ever added.
const schemaVersion = 1

func writeJSON[T any](out io.Writer, document T) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

// orEmpty keeps a list from being written as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// table writes rows in columns.
func (p *Printer) table(rows [][]string) {
	// One very long cell must not pad every row.
	const widestColumn = 80
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = words.Plain(row[i])
			widths[i] = min(max(widths[i], len([]rune(row[i]))), widestColumn)
		}
	}
	for n, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			fmt.Fprintf(&line, "%-*s  ", widths[i], cell)
		}
		style := Plain
		if n == 0 {
			style = Bold
		}
		p.Line(style, strings.TrimRight(line.String(), " "))
	}
}
