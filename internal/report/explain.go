package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/gate"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// An Explanation is the causes of one preview.
type Explanation struct {
	Source string
	Form   preview.Form
	// Diagnoses are the causes of Pulumi's messages, and Causes those of the steps.
	Diagnoses, Causes []*explain.Cause
	explain.Assessment
	Gate gate.Verdict
	// Failed names the run that failed, if one did: "the update".
	Failed string
	// Errors are the messages of a run that failed, masked.
	Errors []string
	// Target is the state that repairs are for.
	Target suggest.Target
}

var verdictTexts = map[explain.Verdict]string{
	explain.Real:      "real",
	explain.Damage:    "state damage",
	explain.Uncertain: "uncertain",
	explain.NoVerdict: "not traced",
}

var verdictStyles = map[explain.Verdict]Style{
	explain.Real:      boldRed,
	explain.Damage:    boldYellow,
	explain.Uncertain: boldCyan,
	explain.NoVerdict: Bold,
}

// What the text shows at most, unless it is verbose.
const (
	mostCauses = 100
	mostInTree = 40 // the resources that one cause affects
)

// groups returns the causes as a report for people has them: those of errors, of steps, and then of warnings.
func (e Explanation) groups() []explain.Group { return explain.GroupCauses(e.allCauses()) }

func (e Explanation) allCauses() []*explain.Cause {
	errors := slices.IndexFunc(e.Diagnoses, func(c *explain.Cause) bool { return c.Severity != doctor.Error })
	if errors < 0 {
		errors = len(e.Diagnoses)
	}
	return slices.Concat(e.Diagnoses[:errors], e.Causes, e.Diagnoses[errors:])
}

// totals says how many resources are replaced and deleted, and how many messages are known. A group counts as one.
func (e Explanation) totals(groups []explain.Group) string {
	bySeverity := map[doctor.Severity]int{}
	for _, g := range groups {
		bySeverity[g[0].Severity]++
	}
	var known []string
	for _, severity := range []doctor.Severity{doctor.Error, doctor.Warning} {
		if count := bySeverity[severity]; count > 0 {
			known = append(known, words.Count(count, severity.String()))
		}
	}
	messages := strings.Join(known, " and ") + " with a known cause"
	switch {
	case e.Outcome == explain.Recognised:
		return messages
	case known != nil:
		return e.stepTotals(bySeverity[0]) + "; " + messages
	}
	return e.stepTotals(bySeverity[0])
}

func (e Explanation) stepTotals(causes int) string {
	counts := fmt.Sprintf("%d to replace and %d to delete", e.Replaced, e.Deleted)
	if causes > 0 {
		counts += ", from " + words.Count(causes, "cause")
	}
	switch {
	case e.Outcome == explain.Clear:
		return "nothing is replaced or deleted"
	case e.Outcome == explain.Failed && causes == 0:
		return e.Failed + " failed"
	case e.Outcome == explain.Failed:
		return e.Failed + " failed, with " + counts
	case e.Outcome == explain.Partial && causes == 0:
		return "only a part of the plan is shown"
	}
	return counts
}

// commandLines returns the commands of each group, and the import that must follow if several of them edit a file.
func (e Explanation) commandLines(groups []explain.Group) (lines [][]string, lastImport string) {
	ways := make([][]suggest.Command, len(groups))
	for i, g := range groups {
		ways[i] = g.Commands()
	}
	return e.Target.Choices(ways)
}

const beforeLastImport = "Make the edits that you want, in this order. Then import the file:"

// verdictOf says what a group comes to: "state damage, in 3 resources".
func verdictOf(g explain.Group) string {
	text := verdictTexts[g[0].Verdict]
	if g[0].Severity != 0 {
		text = g[0].Severity.String()
	}
	if len(g) > 1 {
		text += ", in " + words.Count(len(g), "resource")
	}
	return text
}

// sentence turns a cause's message, which starts with a plain English word, into a sentence.
func sentence(message string) string { return strings.ToUpper(message[:1]) + message[1:] + "." }

func inEachCase(message string) string { return "In each case, " + message + "." }

// marks says what makes the loss of a resource grave: " (holds data, protected)".
func marks(holdsData, protected bool) string {
	var all []string
	if holdsData {
		all = append(all, "holds data")
	}
	if protected {
		all = append(all, "protected")
	}
	if all == nil {
		return ""
	}
	return " (" + strings.Join(all, ", ") + ")"
}

// resourceName returns a URN, or the type and name that a text showed in place of one.
func resourceName(urn snapshot.URN) string {
	if preview.IsStandIn(urn) {
		return urn.Parts().Type + " " + urn.Name()
	}
	return string(urn)
}

// Explain writes each cause with a tree of what it affects, its reason and its way out.
func (p *Printer) Explain(e Explanation) {
	groups := e.groups()
	p.Linef(Bold, "%s: %s.", e.Source, e.totals(groups))
	p.hazards(e)
	shown := groups[:p.limit(len(groups), mostCauses)]
	lines, lastImport := e.commandLines(shown)
	for i, commands := range lines {
		g := shown[i]
		p.Blank()
		style := cmp.Or(severityStyles[g[0].Severity], verdictStyles[g[0].Verdict])
		p.Linef(style, "%d. %s: %s", i+1, g[0].Kind, verdictOf(g))
		p.causes(g)
		p.Paragraph("  Way out: ", e.Target.Stack.Prose(g[0].Advice))
		for _, command := range commands {
			p.Line(Cyan, underLabel+command)
		}
		p.options(g, e.Target)
	}
	p.explainOptions()
	if lastImport != "" {
		p.Blank()
		p.Line(Plain, beforeLastImport)
		p.Line(Cyan, "  "+lastImport)
	}
	if len(shown) < len(groups) {
		p.Blank()
		p.Linef(Plain, "And %s; --verbose lists them.", words.Count(len(groups)-len(shown), "more cause"))
	}
	for _, note := range e.Notes {
		p.Blank()
		p.Paragraph("", e.Target.Stack.Prose(note))
	}
	p.gate(e.Gate)
}

func (p *Printer) options(g explain.Group, target suggest.Target) {
	for place, option := range g[0].Options {
		p.hasShownOption = true
		p.Line(Plain, "  Option:  "+option.Purpose)
		for _, command := range g.OptionCommands(place) {
			p.Line(Cyan, underLabel+target.Line(command))
		}
	}
}

// hazards writes, before any cause, the harm that the update would do beyond what the preview shows.
func (p *Printer) hazards(e Explanation) {
	for _, alike := range explain.GroupHazards(e.Causes) {
		p.Blank()
		p.Linef(boldRed, "hazard %s: %s", alike[0].Kind, hazardHeadline)
		shown := p.limit(len(alike), mostInGroup)
		for _, hazard := range alike[:shown] {
			p.Line(Plain, "  "+resourceName(hazard.URN))
			p.Paragraph("      ", hazard.Message)
		}
		p.more("  ", len(alike)-shown)
		p.Paragraph("  Way out: ", e.Target.Stack.Prose(alike[0].Advice))
	}
}

const hazardHeadline = "do not run this update as it is"

// underLabel is the indent of the text after a label such as "  Way out: ".
const underLabel = "           "

// causes writes the resources of a group, and the reason once if it is the same for all.
func (p *Printer) causes(g explain.Group) {
	common, commonChanges := g.CommonMessage(), g.CommonProperties()
	shown := p.limit(len(g), mostInGroup)
	if g[0].Quote != "" {
		p.Paragraph("  Pulumi:  ", g[0].Quote)
	}
	for _, cause := range g[:shown] {
		if cause.URN != "" {
			p.Line(Plain, "  "+actionOn(cause)+marks(cause.RisksOwnData, cause.Protected))
		}
		p.details(cause)
		switch {
		case common == "":
			p.affected(cause.Affected)
			p.Paragraph("  Why:     ", sentence(cause.Message))
			p.propertyChanges(underLabel, cause.Properties)
		case commonChanges != nil:
			p.affected(cause.Affected)
		case len(cause.Affected) > 0:
			p.propertyChanges("  │   ", cause.Properties)
			p.affected(cause.Affected)
		default:
			p.propertyChanges("      ", cause.Properties)
		}
	}
	p.more("  ", len(g)-shown)
	if common != "" {
		p.Paragraph("  Why:     ", inEachCase(common))
		p.propertyChanges(underLabel, commonChanges)
	}
}

func (p *Printer) details(cause *explain.Cause) {
	indent := "      "
	if len(cause.Affected) > 0 {
		indent = "  │   "
	}
	for _, detail := range cause.Details {
		p.Line(Plain, indent+detail)
	}
}

func actionOn(cause *explain.Cause) string {
	if cause.Action == preview.Same {
		return resourceName(cause.URN)
	}
	return string(cause.Action) + " " + resourceName(cause.URN)
}

func (p *Printer) propertyChanges(indent string, changes []explain.PropertyChange) {
	for _, change := range changes {
		p.Linef(Plain, "%s%s: %s => %s", indent, change.Path, change.Old, change.New)
	}
}

// affected writes the tree below a cause. Past the limit, it still lists what holds data or is protected.
func (p *Printer) affected(all []explain.Affected) {
	shown := p.limit(len(all), mostInTree)
	depths := make([]int, shown)
	for i := range depths {
		depths[i] = all[i].Depth
	}
	for i, branch := range branches(depths) {
		p.Line(Plain, "  "+branch+affectedLine(all[i]))
	}
	p.more("  ", len(all)-shown)
	grave := slices.DeleteFunc(slices.Clone(all[shown:]), func(a explain.Affected) bool {
		return !a.HoldsData && !a.Protected
	})
	if len(grave) > 0 {
		p.Line(Plain, "  They include:")
	}
	for _, a := range grave[:min(len(grave), mostInTree)] {
		p.Line(Plain, "    "+affectedLine(a))
	}
}

func affectedLine(a explain.Affected) string {
	return string(a.Action) + " " + resourceName(a.URN) + marks(a.HoldsData, a.Protected)
}
