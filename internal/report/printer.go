// Package report writes results for people and for programs.
//
// It formats, and decides nothing: statuses, next steps and commands come from the packages that make the results.
// What it does choose is how much of a long list to show. Text goes through a Printer; the other formats are
// written by functions. In every format, text that comes from a state is escaped, and its secrets are masked.
package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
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

	boldRed    Style = "1;31"
	boldYellow Style = "1;33"
	boldCyan   Style = "1;36"
)

var severityStyles = map[doctor.Severity]Style{doctor.Error: boldRed, doctor.Warning: boldYellow, doctor.Note: Cyan}

// A Printer writes lines of text. Whatever they hold stays text: control characters are escaped.
type Printer struct {
	out    *bufio.Writer
	sink   *sink
	colour bool
	// Verbose lifts the limits on how much of a long list is shown.
	Verbose bool

	hasShownOption, hasExplainedOptions bool
}

// NewPrinter returns a printer, which must be flushed.
func NewPrinter(out io.Writer, colour bool) *Printer {
	to := &sink{Writer: out}
	return &Printer{out: bufio.NewWriterSize(to, 64<<10), sink: to, colour: colour}
}

// FallBackOn sends the rest of the report to spare if its own stream is closed, and has Flush report no error.
// It is for what must be said after a stack has been changed.
func (p *Printer) FallBackOn(spare io.Writer) { p.sink.spare = spare }

// A sink is a writer that changes to its spare, if it has one, on the first error.
type sink struct {
	io.Writer
	spare io.Writer
}

func (s *sink) Write(data []byte) (int, error) {
	n, err := s.Writer.Write(data)
	if err == nil || s.spare == nil {
		return n, err
	}
	s.Writer = s.spare
	_, _ = s.spare.Write(data) // there is nowhere else to say it
	return len(data), nil
}

// Flush writes what is buffered, and returns the first error of any write.
func (p *Printer) Flush() error { return p.out.Flush() }

// Line writes one line.
func (p *Printer) Line(style Style, text string) {
	text = words.Line(suggest.Respell(text))
	if p.colour && style != Plain {
		text = "\x1b[" + string(style) + "m" + text + "\x1b[0m"
	}
	_, _ = p.out.WriteString(text + "\n") // Flush reports it
}

// Linef writes one formatted line.
func (p *Printer) Linef(style Style, format string, args ...any) {
	p.Line(style, fmt.Sprintf(format, args...))
}

type styledLine struct {
	style Style
	text  string
}

func (p *Printer) lines(lines []styledLine) {
	for _, line := range lines {
		p.Line(line.style, line.text)
	}
}

// Blank writes an empty line.
func (p *Printer) Blank() { p.Line(Plain, "") }

// Width is where prose is wrapped. URNs and commands never are, so that they can be copied.
const Width = 110

// Paragraph writes prose after a label, wrapped to line up with the end of the label.
func (p *Printer) Paragraph(label, text string) {
	for _, line := range Wrap(label, text, Width) {
		p.Line(Plain, line)
	}
}

// Wrap breaks text into lines at spaces, other than those in `code`. The first starts with label.
func Wrap(label, text string, width int) []string {
	var lines []string
	line, hasText := label, false
	piece := "" // a word, or several within backticks
	for word := range strings.SplitSeq(text, " ") {
		piece += word
		if inCode := strings.Count(piece, "`")%2 == 1; inCode {
			piece += " "
			continue
		}
		// A line that started with :: would have to be escaped for CI runners.
		fits := len(line)+1+len(piece) <= width || strings.HasPrefix(piece, "::")
		switch {
		case !hasText:
			line += piece
		case fits:
			line += " " + piece
		default:
			lines = append(lines, line)
			line = strings.Repeat(" ", len(label)) + piece
		}
		hasText = true
		piece = ""
	}
	return append(lines, strings.TrimRight(line+" "+piece, " "))
}

// limit returns how many of n items to show.
func (p *Printer) limit(n, most int) int {
	if p.Verbose {
		return n
	}
	return min(n, most)
}

// more ends a list of which some items are not shown.
func (p *Printer) more(indent string, hidden int) {
	if hidden > 0 {
		p.Linef(Plain, "%sand %d more; --verbose lists them.", indent, hidden)
	}
}

// list writes the first lines of a list, and counts the rest.
func (p *Printer) list(style Style, indent string, lines []string) {
	shown := p.limit(len(lines), mostInGroup)
	for _, line := range lines[:shown] {
		p.Line(style, indent+line)
	}
	p.more(indent, len(lines)-shown)
}

// failure writes an error, which may have several lines, after what it is about.
func (p *Printer) failure(subject string, err error) {
	for line := range strings.Lines(subject + ": " + err.Error()) {
		p.Line(Red, strings.TrimSuffix(line, "\n"))
	}
}

// table writes rows in columns. The first row is the heading.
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
