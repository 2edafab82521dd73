// Package report writes results for people and for programs, one file a format or subject.
package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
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
)

var severityStyles = map[doctor.Severity]Style{doctor.Error: "1;31", doctor.Warning: "1;33", doctor.Note: Cyan}

// A Printer writes lines of text. Whatever they hold stays text: control characters are escaped.
type Printer struct {
	out    *bufio.Writer
	sink   *sink
	colour bool
	// Verbose lifts the limits on how much of a long list is shown.
	Verbose bool
}

// NewPrinter returns a printer, which must be flushed.
func NewPrinter(out io.Writer, colour bool) *Printer {
	to := &sink{Writer: out}
	return &Printer{out: bufio.NewWriterSize(to, 64<<10), sink: to, colour: colour}
}

// FallBackOn sends the rest of the report to spare if its own stream is closed, and has Flush report no error.
// It is for what must be said after a stack has been changed.
func (p *Printer) FallBackOn(spare io.Writer) { p.sink.spare = spare }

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
	if text = words.Line(text); p.colour && style != Plain {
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
	line, empty, pending := label, true, ""
	for word := range strings.SplitSeq(text, " ") {
		if pending += word; strings.Count(pending, "`")%2 == 1 {
			pending += " "
			continue
		}
		// A line that started with :: would have to be escaped for CI runners.
		if !empty && len(line)+1+len(pending) > width && !strings.HasPrefix(pending, "::") {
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

// schemaVersion is that of every JSON report. Fields are only ever added.
const schemaVersion = 1

func writeJSON[T any](out io.Writer, document T) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	_, err := out.Write(words.InertJSON(text.Bytes()))
	return err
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
