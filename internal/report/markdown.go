package report

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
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
	block := strings.TrimRight(strings.Join(lines, "\n"), "\n") + "\n\n"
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
	text = shortened(words.Plain(text), longestSpan)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if text == "" || strings.ContainsAny(text[:1]+text[len(text)-1:], "` ") {
		text = " " + text + " "
	}
	return fence + text + fence
}

func shortened(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}

// plainWord matches a word, with the punctuation around it, of which Markdown and GitHub make nothing.
var (
	plainWord = regexp.MustCompile(`^[("]*[\pL\pN'-]*[)".,;:]*$`)
	wordParts = regexp.MustCompile(`^(\(*)(.*?)([).,;:]*)$`)
)

// prose writes sentences that may have users' text in them. Each word that is more than a word goes in a code span, as
// does what the sentences have between backticks. The result must not start a line.
func prose(text string) string {
	parts := strings.Split(shortened(words.Plain(suggest.Respell(text)), 4*longestSpan), "`")
	if len(parts)%2 == 0 {
		parts = []string{strings.Join(parts, "`")}
	}
	var out strings.Builder
	for i, part := range parts {
		if i%2 == 1 {
			part = code(part)
		} else {
			part = markWords(part)
		}
		// Two spans that touch would read as one with backticks inside.
		if strings.HasSuffix(out.String(), "`") && strings.HasPrefix(part, "`") {
			out.WriteByte(' ')
		}
		out.WriteString(part)
	}
	return out.String()
}

func markWords(text string) string {
	all := strings.Split(text, " ")
	for i, word := range all {
		if !plainWord.MatchString(word) {
			parts := wordParts.FindStringSubmatch(word)
			all[i] = parts[1] + code(parts[2]) + parts[3]
		}
	}
	return strings.Join(all, " ")
}

// folded hides some lines behind a summary, which must hold no user's text.
func folded(summary string, lines []string) []string {
	return slices.Concat([]string{"<details><summary>" + summary + "</summary>", ""}, lines, []string{"</details>"})
}

// fenced puts lines in a block of code that none of them can end.
func fenced(language string, lines []string) []string {
	fence, block := "```", make([]string, len(lines))
	for i, line := range lines {
		block[i] = words.Line(shortened(line, longestSpan))
		for strings.Contains(block[i], fence) {
			fence += "`"
		}
	}
	return slices.Concat([]string{fence + language}, block, []string{fence, ""})
}

// commandBlock shows no command if one is too long to show whole: a part of them must not be copied.
func commandBlock(commands ...string) []string {
	switch {
	case len(commands) == 0:
		return nil
	case slices.ContainsFunc(commands, func(command string) bool { return len(command) > longestSpan }):
		return []string{"The commands are too long for this page. The text format has them.", ""}
	}
	return fenced("sh", commands)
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
