package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

const (
	// markdownLimit keeps a report within a pull request comment, which holds 65,536 characters.
	markdownLimit = 60_000
	longestSpan   = 1000
	mostItems     = 10
)

// A markdown document takes whole blocks until it is full.
type markdown struct {
	text    strings.Builder
	leftOut int
}

func (m *markdown) block(lines ...string) {
	block := strings.Join(lines, "\n") + "\n\n"
	if m.leftOut > 0 || m.text.Len()+len(block) > markdownLimit {
		m.leftOut++
		return
	}
	m.text.WriteString(block)
}

func (m *markdown) writeTo(out io.Writer) error {
	if m.leftOut > 0 {
		sections := words.Count(m.leftOut, "more section")
		fmt.Fprintf(&m.text, "_%s left out for size. The text and JSON formats have everything._\n", sections)
	}
	_, err := io.WriteString(out, strings.TrimRight(m.text.String(), "\n")+"\n")
	return err
}

// code puts users' text in a code span, the one place where no link, mention or HTML is made of it.
func code(text string) string {
	text = words.Plain(text)
	if len(text) > longestSpan {
		text = strings.ToValidUTF8(text[:longestSpan], "") + "..."
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if text == "" || strings.ContainsAny(text[:1]+text[len(text)-1:], "` ") {
		text = " " + text + " "
	}
	return fence + text + fence
}

// cell is code for a table, where a bar ends the cell even inside a span, unless a backslash of ours escapes it.
func cell(text string) string {
	return strings.ReplaceAll(code(strings.ReplaceAll(text, `\|`, `\ |`)), "|", `\|`)
}

// commandItem leaves out a command that is too long to show whole: half of one must not be copied.
func commandItem(label, command string) []string {
	if command == "" || len(command) > longestSpan {
		return nil
	}
	return []string{label + code(command)}
}

// moreItems returns the last item of a list of n, if that is cut off at mostItems.
func moreItems(indent string, n int) []string {
	if n <= mostItems {
		return nil
	}
	return []string{fmt.Sprintf("%s- and %d more", indent, n-mostItems)}
}
