package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/gate"
)

// ExplainMarkdown writes a pull request's comment or a job summary: the verdict, what is at risk, and then each cause.
func ExplainMarkdown(out io.Writer, e Explanation) error {
	groups := e.groups()
	m := &markdown{}
	m.block(e.markdownVerdict(groups)...)
	if e.Errors != nil {
		m.block(fenced("text", e.Errors)...)
	}
	for _, alike := range explain.GroupHazards(e.Causes) {
		m.block(e.markdownHazards(alike)...)
	}
	if len(e.Gate.Changes) > 0 {
		m.block(markdownChanges(e.Gate.Changes)...)
	}
	allCommands, lastImport := e.commandLines(groups)
	for i, commands := range allCommands {
		m.block(e.markdownGroup(i+1, groups[i], commands)...)
	}
	if lastImport != "" {
		m.block(slices.Concat([]string{beforeLastImport, ""}, commandBlock(lastImport))...)
	}
	var notes []string
	for _, note := range e.Notes {
		notes = append(notes, "Note: "+prose(e.Target.Stack.Prose(note)), "")
	}
	if len(groups) > 0 && notes != nil { // beside an answer that all is well, they stay in sight
		notes = folded("What this rests on", notes)
	}
	m.block(notes...)
	return m.writeTo(out)
}

func (e Explanation) markdownVerdict(groups []explain.Group) []string {
	if e.Gate.IsDefault() {
		return []string{"## stack-doctor: " + e.totals(groups), "", "From " + code(e.Source) + "."}
	}
	totals := e.totals(groups)
	return []string{
		"## stack-doctor: " + gateTexts[e.Gate.Result], "",
		strings.TrimSpace("**" + sentence(totals) + "** " + prose(strings.Join(e.Gate.Reasons, " "))), "",
		"From " + code(e.Source) + ", with " + code(failOnFlags(e.Gate)) + ".",
	}
}

// markdownChanges is the table of what is replaced or deleted. Its rows go by gravity, and the mild ones are folded.
func markdownChanges(changes []gate.Change) []string {
	const mostRows = 25
	var grave, mild []gate.Change
	for _, c := range changes {
		if isGrave(c) {
			grave = append(grave, c)
		} else {
			mild = append(mild, c)
		}
	}
	table := func(rows []gate.Change) []string {
		lines := []string{"| Operation | Resource | Type | Note |", "| --- | --- | --- | --- |"}
		for _, c := range rows[:min(len(rows), mostRows)] {
			name, typ := nameCell(c.URN.Name()), nameCell(c.URN.Parts().Type)
			lines = append(lines, fmt.Sprintf("| %s | %s | %s | %s |", c.Action, name, typ, noteOn(c)))
		}
		if len(rows) > mostRows {
			lines = append(lines, "", fmt.Sprintf("And %d more.", len(rows)-mostRows))
		}
		return append(lines, "")
	}
	var lines []string
	if grave != nil {
		lines = table(grave)
	}
	if mild != nil {
		lines = append(lines, folded(fmt.Sprintf("What holds no data (%d)", len(mild)), table(mild))...)
	}
	return lines
}

// nameCell keeps the rows short enough for all of them to fit into one block.
func nameCell(text string) string { return cell(shortened(text, 200)) }

func noteOn(c gate.Change) string {
	var all []string
	for _, mark := range []struct {
		holds bool
		text  string
	}{
		{c.HoldsData, "**holds data**"}, {c.Protected, "**protected**"},
		{c.Retained, "the old object is retained"}, {c.IsAllowed(), "allowed"},
	} {
		if mark.holds {
			all = append(all, mark.text)
		}
	}
	return strings.Join(all, ", ")
}

func (e Explanation) markdownHazards(alike []explain.Hazard) []string {
	lines := []string{fmt.Sprintf("### Hazard `%s`: %s", alike[0].Kind, hazardHeadline), ""}
	for _, hazard := range alike[:min(len(alike), mostItems)] {
		lines = append(lines, "- "+code(resourceName(hazard.URN))+": "+prose(hazard.Message))
	}
	lines = append(lines, moreItems("", len(alike))...)
	return append(lines, "", "**Way out:** "+prose(e.Target.Stack.Prose(alike[0].Advice)))
}

// markdownGroup shows why and the graph, and folds the rest.
func (e Explanation) markdownGroup(number int, g explain.Group, commands []string) []string {
	lines := []string{fmt.Sprintf("### %d. `%s`: %s", number, g[0].Kind, verdictOf(g)), ""}
	switch common := g.CommonMessage(); {
	case common != "":
		lines = append(lines, "**Why:** "+prose(inEachCase(common)), "")
	case len(g) == 1:
		lines = append(lines, "**Why:** "+prose(sentence(g[0].Message)), "")
	}
	if drawn := graphOf(g); len(drawn.edges) > 0 && len(drawn.nodes) <= mostDrawn {
		lines = slices.Concat(lines, []string{"```mermaid"}, drawn.mermaid(), []string{"```", ""})
	}
	details := append(markdownCauses(g), "", "**Way out:** "+prose(e.Target.Stack.Prose(g[0].Advice)), "")
	details = append(details, commandBlock(commands...)...)
	for place, option := range g[0].Options {
		details = append(details, "**Option:** "+prose(option.Purpose), "")
		for _, command := range g.OptionCommands(place) {
			details = append(details, commandBlock(e.Target.Line(command))...)
		}
	}
	return append(lines, folded("The resources, and the way out", details)...)
}

// markdownCauses lists the resources of a group, each with its reason if they differ.
func markdownCauses(g explain.Group) []string {
	hasOwnReasons := len(g) > 1 && g.CommonMessage() == ""
	var lines []string
	for _, cause := range g[:min(len(g), mostItems)] {
		if cause.URN != "" {
			lines = append(lines, "- "+code(actionOn(cause))+marks(cause.RisksOwnData, cause.Protected))
		}
		if hasOwnReasons {
			lines = append(lines, "  - Why: "+prose(sentence(cause.Message)))
		}
		for _, detail := range cause.Details {
			lines = append(lines, "  - "+code(detail))
		}
		for _, change := range cause.Properties[:min(len(cause.Properties), mostItems)] {
			lines = append(lines, "  - "+code(change.Path)+": "+code(change.Old)+" to "+code(change.New))
		}
		lines = append(lines, markdownAffected(cause.Affected)...)
	}
	return append(lines, moreItems("", len(g))...)
}

// markdownAffected lists what a cause affects, starting with the resources that hold data.
func markdownAffected(all []explain.Affected) []string {
	data := slices.DeleteFunc(slices.Clone(all), func(a explain.Affected) bool { return !a.HoldsData })
	others := slices.DeleteFunc(slices.Clone(all), func(a explain.Affected) bool { return a.HoldsData })
	var lines []string
	for _, a := range slices.Concat(data, others)[:min(len(all), mostItems)] {
		step := code(string(a.Action) + " " + resourceName(a.URN))
		lines = append(lines, "  - leads to: "+step+marks(a.HoldsData, a.Protected))
	}
	return append(lines, moreItems("  ", len(all))...)
}
