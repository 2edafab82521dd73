package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

const (
	// markdownLimit keeps a report within a pull request comment, which holds 65,536 characters.
	markdownLimit = 60_000
	longestSpan   = 1000
	mostItems     = 10
	mostStacks    = 100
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
		fmt.Fprintf(&m.text, "_%s left out for size. The text and JSON formats have everything._\n", words.Count(m.leftOut, "more section"))
	}
	_, err := io.WriteString(out, strings.TrimRight(m.text.String(), "\n")+"\n")
	return err
}

// code puts users' text in a code span, the one place where no link, mention or HTML is made of it.
func code(text string) string {
	if text = words.Plain(text); len(text) > longestSpan {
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

// ScanMarkdown writes a scan for a pull request or job summary, worst first.
func ScanMarkdown(out io.Writer, scan Scan) error {
	m := &markdown{}
	total := fleet.Summarise(scan.Results...)
	m.block(fmt.Sprintf("## stack-doctor: %s in %s", Counts(total), words.Count(total.States, "state")))
	results := slices.DeleteFunc(slices.Clone(scan.Results), func(r *fleet.Result) bool { return r.Skipped })
	slices.SortStableFunc(results, func(a, b *fleet.Result) int { return cmp.Compare(a.Status(), b.Status()) })

	table, size := []string{"| Stack | Source | Resources | Errors | Warnings | Notes | Status |", "| --- | --- | ---: | ---: | ---: | ---: | --- |"}, 0
	for i, r := range results {
		if i == mostStacks || size > markdownLimit/3 {
			table = append(table, "", fmt.Sprintf("And %d more.", len(results)-i))
			break
		}
		sum := fleet.Summarise(r)
		row := fmt.Sprintf("| %s | %s | %d | %d | %d | %d | %s |", cell(stackCell(r)), cell(r.Name), r.Resources, sum.Errors, sum.Warnings, sum.Notes, statusText(r))
		table, size = append(table, row), size+len(row)
	}
	m.block(table...)

	for _, r := range results {
		if r.Err != nil {
			m.block("### "+code(r.Name), "", "Could not be read: "+code(r.Err.Error()))
		}
		next := r.NextStep(scan.Target(r))
		if !next.Needed() {
			continue
		}
		m.block(append([]string{"### " + code(r.Name), ""}, commandItem("Next: ", next.Command)...)...)
		for _, g := range groupByCause(r.Findings) {
			if g[0].Severity > doctor.Note {
				m.block(markdownGroup(g)...)
			}
		}
	}
	return m.writeTo(out)
}

func markdownGroup(g group) []string {
	first := g[0]
	check, _ := config.FindCheck(first.Check)
	lines := []string{fmt.Sprintf("**%s `%s`**: %s (%d)", first.Severity, first.Check, strings.ReplaceAll(check.Summary, "_", `\_`), len(g)), ""}
	for _, f := range g[:min(len(g), mostItems)] {
		lines = append(lines, fmt.Sprintf("- %s: %s", code(strings.TrimPrefix(fmt.Sprintf("%s (line %d)", f.URN, f.Line), " ")), code(f.Message)))
	}
	if len(g) > mostItems {
		lines = append(lines, fmt.Sprintf("- and %d more", len(g)-mostItems))
	}
	// These two are the checks' own prose, and hold nothing from a state.
	return append(lines, "", first.Effect+" "+first.Advice)
}

// ExplainMarkdown writes the causes for a pull request or job summary.
func ExplainMarkdown(out io.Writer, e Explanation) error {
	m := &markdown{}
	m.block("## stack-doctor: "+e.tally(), "", "From "+code(e.Source)+".")
	commands := e.commands()
	for i, cause := range e.Causes {
		lines := []string{fmt.Sprintf("### `%s`: %s", cause.Kind, verdictTexts[cause.Verdict]), "", code(string(cause.URN)) + dataMark(cause), "", code(cause.Message), ""}
		for _, change := range cause.Properties[:min(len(cause.Properties), mostItems)] {
			lines = append(lines, fmt.Sprintf("- %s: %s to %s", code(change.Path), code(change.Old), code(change.New)))
		}
		affected := slices.Clone(cause.Affected)
		slices.SortStableFunc(affected, func(a, b explain.Affected) int { return len(holdsData(b.HoldsData)) - len(holdsData(a.HoldsData)) })
		for _, a := range affected[:min(len(affected), mostItems)] {
			lines = append(lines, fmt.Sprintf("- follows: %s %s%s", a.Action, code(string(a.URN)), holdsData(a.HoldsData)))
		}
		if len(affected) > mostItems {
			lines = append(lines, fmt.Sprintf("- and %d more", len(affected)-mostItems))
		}
		lines = append(lines, "- way out: "+code(e.Target.Stack.Prose(cause.Advice)))
		for _, command := range commands[i] {
			lines = append(lines, commandItem("  - ", command)...)
		}
		m.block(lines...)
	}
	return m.writeTo(out)
}
