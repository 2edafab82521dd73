package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// A group is the findings of one check with one cause.
type group []doctor.Finding

func groupByCause(findings []doctor.Finding) []group {
	type key struct {
		check, cause, effect, advice string
		severity                     doctor.Severity
	}
	var groups []group
	index := map[key]int{}
	for _, f := range findings {
		k := key{f.Check, f.Cause, f.Effect, f.Advice, f.Severity}
		if _, seen := index[k]; !seen {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], f)
	}
	return groups
}

// Findings writes findings grouped by cause. Notes are only counted, unless the printer is verbose.
func (p *Printer) Findings(findings []doctor.Finding, target suggest.Target) {
	var notes []string
	for _, g := range groupByCause(findings) {
		if g[0].Severity == doctor.Note && !p.Verbose {
			notes = append(notes, fmt.Sprintf("%s (%d)", g[0].Check, len(g)))
			continue
		}
		p.Blank()
		p.group(g, target)
	}
	if notes != nil {
		p.Blank()
		p.Paragraph("notes: ", strings.Join(notes, ", ")+"; --verbose shows them.")
	}
}

const mostInGroup, mostWithChoices = 20, 3

func (p *Printer) group(g group, target suggest.Target) {
	first := g[0]
	heading := fmt.Sprintf("%s %s: %s", first.Severity, first.Check, first.Cause)
	if len(g) > 1 {
		heading += fmt.Sprintf(" (%d times)", len(g))
	}
	p.Line(severityStyles[first.Severity], heading)
	sameMessage := len(g) > 1 && !slices.ContainsFunc(g, func(f doctor.Finding) bool { return f.Message != first.Message })
	sameChoices := !slices.ContainsFunc(g, func(f doctor.Finding) bool {
		return !slices.EqualFunc(f.Choices, first.Choices, func(a, b doctor.Choice) bool { return slices.Equal(a.Args, b.Args) })
	})
	shown := p.limit(len(g), mostInGroup)
	for i, f := range g[:shown] {
		if f.URN == "" {
			p.Linef(Plain, "  line %d", f.Line)
		} else {
			p.Linef(Plain, "  %s (line %d)", f.URN, f.Line)
		}
		if !sameMessage {
			p.Line(Plain, "      "+f.Message)
		}
		if !sameChoices && i < p.limit(len(g), mostWithChoices) {
			p.choices("      ", f.Choices, target)
		}
	}
	if shown < len(g) {
		p.Linef(Plain, "  and %d more; --verbose lists them.", len(g)-shown)
	}
	if sameMessage {
		p.Line(Plain, "  In each: "+first.Message)
	}
	p.Paragraph("  Effect:  ", first.Effect)
	if repairs := describeRepairs(g); repairs != "" {
		p.Paragraph("  Repair:  ", repairs)
	}
	if slices.ContainsFunc(g, fleet.NeedsDecision) {
		p.Paragraph("  To do:   ", target.Stack.Prose(first.Advice))
	}
	if sameChoices {
		p.choices("  ", first.Choices, target)
	}
	p.Steps("  ", g, target)
}

// Steps writes the commands that settle some findings. None is ever left out: the last may rely on all the others.
func (p *Printer) Steps(indent string, findings []doctor.Finding, target suggest.Target) {
	for i, line := range fleet.StepLines(findings, target) {
		if i == 0 {
			p.Line(Plain, indent+"Run:")
		}
		p.Line(Cyan, indent+"         "+line)
	}
}

func describeRepairs(g group) string {
	var repairs []string
	seen := map[string]bool{}
	for _, f := range g {
		if f.Fix == nil {
			continue
		}
		text := f.Fix.Description + " (needs review)"
		if f.Fix.Safe {
			text = f.Fix.Description + " (safe)"
		}
		if !seen[text] {
			seen[text], repairs = true, append(repairs, text)
		}
	}
	const most = 3
	if len(repairs) > most {
		repairs = append(repairs[:most], "and the like")
	}
	return strings.Join(repairs, "; ")
}

func (p *Printer) choices(indent string, choices []doctor.Choice, target suggest.Target) {
	for _, choice := range choices {
		p.Line(Plain, indent+"Option:  "+choice.Purpose)
		p.Line(Cyan, indent+"         "+target.Line(suggest.Doctor(choice.Args...)))
	}
}

// Checks lists the checks.
func (p *Printer) Checks(checks []doctor.Check) {
	rows := [][]string{{"CHECK", "UP TO", "FINDS"}}
	for _, check := range checks {
		rows = append(rows, []string{check.ID, check.Severity.String(), check.Summary})
	}
	p.table(rows)
	p.Blank()
	p.Line(Plain, "To read about one: "+suggest.Doctor("checks", checks[0].ID).String())
}

// Check explains one check.
func (p *Printer) Check(check doctor.Check) {
	p.Linef(Bold, "%s (%s): %s", check.ID, check.Severity, check.Summary)
	for _, part := range [][2]string{{"What it means", check.Meaning}, {"What Pulumi will do", check.Effect}, {"What to do", check.Advice}} {
		p.Blank()
		p.Line(Bold, part[0])
		p.Paragraph("  ", part[1])
	}
}
