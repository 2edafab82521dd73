package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// A group is the findings of one check with one cause.
type group []doctor.Finding

func groupByCause(findings []doctor.Finding) []group {
	type key struct {
		check, cause, effect, advice string
		severity                     doctor.Severity
	}
	// A finding is large, so each group is counted before it is filled.
	var sizes []int
	index, groupOf := map[key]int{}, make([]int, len(findings))
	for i, f := range findings {
		k := key{f.Check, f.Cause, f.Effect, f.Advice, f.Severity}
		if _, seen := index[k]; !seen {
			index[k], sizes = len(sizes), append(sizes, 0)
		}
		groupOf[i] = index[k]
		sizes[groupOf[i]]++
	}
	groups := make([]group, len(sizes))
	for i, g := range groupOf {
		groups[g] = append(slices.Grow(groups[g], sizes[g]-len(groups[g])), findings[i])
	}
	return groups
}

// Findings writes findings grouped by cause.
func (p *Printer) Findings(findings []doctor.Finding, target suggest.Target) {
	var notes []string
	for _, g := range groupByCause(findings) {
		if !p.showsInFull(g[0]) {
			notes = append(notes, fmt.Sprintf("%s (%d)", g[0].Check, len(g)))
			continue
		}
		p.Blank()
		p.group(g, target, "")
	}
	p.explainOptions()
	if notes != nil {
		p.Blank()
		p.notes(notes)
	}
}

// showsInFull is false for a finding that is only counted.
func (p *Printer) showsInFull(f doctor.Finding) bool {
	return f.Severity > doctor.Note || f.Check == checkid.LockHeld || p.Verbose
}

func (p *Printer) notes(counts []string) {
	p.Paragraph("notes: ", strings.Join(counts, ", ")+"; --verbose shows them.")
}

// What the text shows of a list at most, unless it is verbose.
const (
	mostInGroup     = 20
	mostWithChoices = 3 // findings of a group that have their own options shown
)

// group writes the findings of one cause. What they have in common is written once, after the list.
// In a fleet, where is a line that names their state.
func (p *Printer) group(g group, target suggest.Target, where string) {
	first := g[0]
	heading := fmt.Sprintf("%s %s: %s", first.Severity, first.Check, first.Cause)
	if len(g) > 1 {
		heading += fmt.Sprintf(" (%d times)", len(g))
	}
	p.Line(severityStyles[first.Severity], heading)
	if where != "" {
		p.Line(Bold, where)
	}
	sharesMessage := g.sharesMessage()
	jointChoices, sharesChoices := fleet.JointChoices(g)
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
	p.repairs(g)
	if slices.ContainsFunc(g, fleet.NeedsDecision) {
		p.Paragraph("  To do:   ", target.Stack.Prose(first.Advice))
	}
	if sharesChoices {
		p.choices("  ", jointChoices, target)
	}
	p.Steps("  ", g, target)
}

func (g group) sharesMessage() bool {
	return len(g) > 1 && !slices.ContainsFunc(g, func(f doctor.Finding) bool { return f.Message != g[0].Message })
}

func placeOf(f doctor.Finding) string {
	position := snapshot.Position(f.Line, f.Column)
	if f.URN == "" {
		return position
	}
	return fmt.Sprintf("%s (%s)", f.URN, position)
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

func (p *Printer) choices(indent string, choices []doctor.Choice, target suggest.Target) {
	for _, choice := range choices {
		p.hasShownOption = true
		p.Line(Plain, indent+"Option:  "+choice.Purpose)
		p.Line(Cyan, indent+"         "+target.Line(suggest.Doctor(choice.Args...)))
	}
}

// explainOptions says that options are dry runs, once in a report that has any.
func (p *Printer) explainOptions() {
	if !p.hasShownOption || p.hasExplainedOptions {
		return
	}
	p.hasExplainedOptions = true
	p.Blank()
	p.Line(Plain, optionsAreDryRuns)
}

const optionsAreDryRuns = "An option that edits the state is a dry run: it shows the change, and then how to make it."
