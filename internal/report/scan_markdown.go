package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// The table of states leaves room for the findings.
const mostRows, largestTable = 100, markdownLimit / 3

// ScanMarkdown writes a scan for a pull request or job summary, worst first.
func ScanMarkdown(out io.Writer, scan Scan) error {
	results := slices.DeleteFunc(worstFirst(scan.Results), func(r *fleet.Result) bool { return r.Skipped })
	total := fleet.Summarise(results...)
	m := &markdown{}
	m.block(fmt.Sprintf("## stack-doctor: %s in %s", Counts(total), words.Count(total.States, "state")))
	m.block(markdownTable(results)...)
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
	if gone := goneLines(scan.Baseline); gone != nil {
		lines := []string{"### Gone since the baseline was written", ""}
		for _, line := range gone[:min(len(gone), mostItems)] {
			lines = append(lines, "- "+code(line))
		}
		m.block(append(lines, moreItems("", len(gone))...)...)
	}
	return m.writeTo(out)
}

func markdownTable(results []*fleet.Result) []string {
	table := []string{
		"| Stack | Source | Resources | Errors | Warnings | Notes | Status |",
		"| --- | --- | ---: | ---: | ---: | ---: | --- |",
	}
	size := 0
	for i, r := range results {
		if i == mostRows || size > largestTable {
			return append(table, "", fmt.Sprintf("And %d more.", len(results)-i))
		}
		sum := fleet.Summarise(r)
		row := fmt.Sprintf("| %s | %s | %d | %d | %d | %d | %s |",
			cell(stackCell(r)), cell(r.Name), r.Resources, sum.Errors, sum.Warnings, sum.Notes, statusText(r))
		table = append(table, row)
		size += len(row)
	}
	return table
}

func markdownGroup(g group) []string {
	first := g[0]
	check, _ := config.FindCheck(first.Check)
	summary := strings.ReplaceAll(check.Summary, "_", `\_`)
	lines := []string{fmt.Sprintf("**%s `%s`**: %s (%d)", first.Severity, first.Check, summary, len(g)), ""}
	for _, f := range g[:min(len(g), mostItems)] {
		lines = append(lines, fmt.Sprintf("- %s: %s", code(placeOf(f)), code(f.Message)))
	}
	lines = append(lines, moreItems("", len(g))...)
	// These two are the checks' own prose, and hold nothing from a state.
	return append(lines, "", first.Effect+" "+first.Advice)
}
