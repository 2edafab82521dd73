package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/explain"
)

// ExplainMarkdown writes the causes for a pull request or job summary.
func ExplainMarkdown(out io.Writer, e Explanation) error {
	groups := explain.GroupCauses(e.Causes)
	m := &markdown{}
	m.block("## stack-doctor: "+e.totals(groups), "", "From "+code(e.Source)+".")
	allCommands, lastImport := e.commandLines(groups)
	for i, commands := range allCommands {
		g := groups[i]
		lines := []string{fmt.Sprintf("### `%s`: %s", g[0].Kind, verdictOf(g)), ""}
		lines = append(lines, markdownCauses(g)...)
		lines = append(lines, "- Way out: "+code(e.Target.Stack.Prose(g[0].Advice)))
		for _, command := range commands {
			lines = append(lines, commandItem("  - ", command)...)
		}
		m.block(lines...)
	}
	if lastImport != "" {
		m.block(append([]string{beforeLastImport, ""}, commandItem("- ", lastImport)...)...)
	}
	return m.writeTo(out)
}

// markdownCauses lists the resources of a group, and the reason once if it is the same for all.
func markdownCauses(g explain.Group) []string {
	common := g.CommonMessage()
	var lines []string
	for _, cause := range g[:min(len(g), mostItems)] {
		lines = append(lines, "- "+code(actionOn(cause))+dataMark(cause.DestroysOwnData()))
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
		lines = append(lines, "  - leads to: "+code(string(a.Action)+" "+string(a.URN))+dataMark(a.HoldsData))
	}
	return append(lines, moreItems("  ", len(all))...)
}
