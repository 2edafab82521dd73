package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/explain"
)

// ExplainMarkdown writes the causes for a pull request or job summary.
func ExplainMarkdown(out io.Writer, e Explanation) error {
	groups := e.groups()
	m := &markdown{}
	m.block("## stack-doctor: "+e.totals(groups), "", "From "+code(e.Source)+".")
	if e.Errors != nil {
		m.block(codeItems(e.Errors)...)
	}
	for _, alike := range explain.GroupHazards(e.Causes) {
		m.block(e.markdownHazards(alike)...)
	}
	allCommands, lastImport := e.commandLines(groups)
	for i, commands := range allCommands {
		g := groups[i]
		lines := []string{fmt.Sprintf("### `%s`: %s", g[0].Kind, verdictOf(g)), ""}
		lines = append(lines, markdownCauses(g)...)
		lines = append(lines, "- Way out: "+code(e.Target.Stack.Prose(g[0].Advice)))
		for _, command := range commands {
			lines = append(lines, commandItem("  - ", command)...)
		}
		m.block(append(lines, e.markdownOptions(g)...)...)
	}
	if lastImport != "" {
		m.block(append([]string{beforeLastImport, ""}, commandItem("- ", lastImport)...)...)
	}
	for _, note := range e.Notes {
		m.block("Note: " + code(e.Target.Stack.Prose(note)))
	}
	return m.writeTo(out)
}

func (e Explanation) markdownOptions(g explain.Group) (lines []string) {
	for place, option := range g[0].Options {
		lines = append(lines, "- Option: "+code(option.Purpose))
		for _, command := range g.OptionCommands(place) {
			lines = append(lines, commandItem("  - ", e.Target.Line(command))...)
		}
	}
	return lines
}

func codeItems(texts []string) []string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = "- " + code(text)
	}
	return items
}

func (e Explanation) markdownHazards(alike []explain.Hazard) []string {
	lines := []string{fmt.Sprintf("### Hazard `%s`: %s", alike[0].Kind, hazardHeadline), ""}
	for _, hazard := range alike[:min(len(alike), mostItems)] {
		lines = append(lines, "- "+code(resourceName(hazard.URN))+": "+code(hazard.Message))
	}
	lines = append(lines, moreItems("", len(alike))...)
	return append(lines, "- Way out: "+code(e.Target.Stack.Prose(alike[0].Advice)))
}

// markdownCauses lists the resources of a group, and the reason once if it is the same for all.
func markdownCauses(g explain.Group) []string {
	common := g.CommonMessage()
	var lines []string
	for _, cause := range g[:min(len(g), mostItems)] {
		if cause.URN != "" {
			lines = append(lines, "- "+code(actionOn(cause))+marks(cause.RisksOwnData(), cause.Protected))
		}
		for _, detail := range cause.Details {
			lines = append(lines, "  - "+code(detail))
		}
		for _, change := range cause.Properties[:min(len(cause.Properties), mostItems)] {
			lines = append(lines, "  - "+code(change.Path)+": "+code(change.Old)+" to "+code(change.New))
		}
		lines = append(lines, markdownAffected(cause.Affected)...)
		if common == "" {
			lines = append(lines, "- Why: "+code(sentence(cause.Message)))
		}
	}
	lines = append(lines, moreItems("", len(g))...)
	if common != "" {
		lines = append(lines, "- Why: "+code(inEachCase(common)))
	}
	return lines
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
