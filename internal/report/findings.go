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
			index[k] = len(groups)
			groups = append(groups, nil)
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

// What the text shows of a list at most, unless it is verbose.
const (
	mostInGroup     = 20
	mostWithChoices = 3 // findings of a group that have their own options shown
)

// group writes the findings of one cause. What they have in common is written once, after the list.
func (p *Printer) group(g group, target suggest.Target) {
	first := g[0]
	heading := fmt.Sprintf("%s %s: %s", first.Severity, first.Check, first.Cause)
	if len(g) > 1 {
		heading += fmt.Sprintf(" (%d times)", len(g))
	}
	p.Line(severityStyles[first.Severity], heading)
	sharesMessage, sharesChoices := g.sharesMessage(), g.sharesChoices()
	shown := p.limit(len(g), mostInGroup)
	for i, f := range g[:shown] {
		p.Line(Plain, "  "+placeOf(f))
		if !sharesMessage {
			p.Line(Plain, "      "+f.Message)
		}
		if !sharesChoices && i < p.limit(len(g), mostWithChoices) {
			p.choices("      ", f.Choices, target)
		}
	}
	p.more("  ", len(g)-shown)
	if sharesMessage {
		p.Line(Plain, "  In each: "+first.Message)
	}
	p.Paragraph("  Effect:  ", first.Effect)
	if repairs := describeRepairs(g); repairs != "" {
		p.Paragraph("  Repair:  ", repairs)
	}
	if slices.ContainsFunc(g, fleet.NeedsDecision) {
		p.Paragraph("  To do:   ", target.Stack.Prose(first.Advice))
	}
	if sharesChoices {
		p.choices("  ", first.Choices, target)
	}
	p.Steps("  ", g, target)
}

func (g group) sharesMessage() bool {
	return len(g) > 1 && !slices.ContainsFunc(g, func(f doctor.Finding) bool { return f.Message != g[0].Message })
}

func (g group) sharesChoices() bool {
	sameCommand := func(a, b doctor.Choice) bool { return slices.Equal(a.Args, b.Args) }
	differs := func(f doctor.Finding) bool { return !slices.EqualFunc(f.Choices, g[0].Choices, sameCommand) }
	return !slices.ContainsFunc(g, differs)
}

func placeOf(f doctor.Finding) string {
	if f.URN == "" {
		return fmt.Sprintf("line %d", f.Line)
	}
	return fmt.Sprintf("%s (line %d)", f.URN, f.Line)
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

// describeRepairs lists the first few different fixes of a group.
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
			seen[text] = true
			repairs = append(repairs, text)
		}
	}
	const most = 3
	if len(repairs) > most {
		repairs = append(repairs[:most], "and others")
	}
	return strings.Join(repairs, "; ")
}

func (p *Printer) choices(indent string, choices []doctor.Choice, target suggest.Target) {
	for _, choice := range choices {
		p.Line(Plain, indent+"Option:  "+choice.Purpose)
		p.Line(Cyan, indent+"         "+target.Line(suggest.Doctor(choice.Args...)))
	}
}
