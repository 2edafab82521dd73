package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/inspect"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A Show is some resources of one state.
type Show struct {
	Source, Heading string
	Views           []inspect.View
	// IsNarrowed is set if the user has asked for some paths.
	IsNarrowed bool
	Target     suggest.Target
}

// Show writes each resource. Narrowed to some paths, it leaves out those that have none of them.
func (p *Printer) Show(show Show) {
	const mostResources = 10
	p.Line(Bold, show.Heading)
	views := show.Views
	if show.IsNarrowed {
		lacksPaths := func(v inspect.View) bool { return len(v.Inputs)+len(v.Outputs) == 0 }
		views = slices.DeleteFunc(slices.Clone(views), lacksPaths)
	}
	shown := p.limit(len(views), mostResources)
	for _, v := range views[:shown] {
		p.Blank()
		p.Line(boldCyan, string(v.URN))
		p.facts(v)
		p.properties("Inputs:", v.Inputs, show.IsNarrowed || p.Verbose)
		p.properties("Outputs:", v.Outputs, show.IsNarrowed || p.Verbose)
		p.Findings(v.Findings, show.Target)
		p.links(v.Links)
		p.impact(v)
	}
	if shown < len(views) {
		p.Blank()
		p.Linef(Plain, "%d more are selected. Pick one, as with --name, or add --verbose.", len(views)-shown)
	}
	if len(show.Views) > inspect.MostImpacts {
		p.Linef(Plain, "To see an impact, select at most %d resources, as with --name.", inspect.MostImpacts)
	}
}

func (p *Printer) facts(v inspect.View) {
	provider, _, _ := snapshot.SplitReference(v.Provider)
	kind := v.Type + marks(v.HoldsData, false)
	if !v.Custom {
		kind += " (a component)"
	}
	for _, fact := range [][2]string{
		{"Type", kind}, {"ID", v.ID}, {"Version", v.Version}, {"Flags", strings.Join(v.Flags, ", ")},
		{"Provider", nameAndType(provider)}, {"Size", fmt.Sprintf("%s, from line %d", words.Size(v.Bytes), v.Line)},
	} {
		if fact[1] != "" {
			p.Linef(Plain, "  %-9s %s", fact[0]+":", fact[1])
		}
	}
}

func nameAndType(urn snapshot.URN) string {
	if urn.Parts().Type == "" {
		return string(urn)
	}
	return urn.Name() + " (" + urn.Parts().Type + ")"
}

// properties shows the largest of a very long list, as those are what a user looks for.
func (p *Printer) properties(heading string, properties []inspect.Property, inFull bool) {
	const mostProperties = 100
	if len(properties) == 0 {
		return
	}
	p.Blank()
	p.Line(Bold, heading)
	shown := p.limit(len(properties), mostProperties)
	if shown < len(properties) {
		properties = slices.Clone(properties)
		slices.SortStableFunc(properties, func(a, b inspect.Property) int { return b.Bytes - a.Bytes })
	}
	for _, property := range properties[:shown] {
		start := fmt.Sprintf("  %7s  %s: ", words.Size(property.Bytes), property.Path)
		if !inFull {
			p.Line(Plain, start+property.Brief())
			continue
		}
		var text bytes.Buffer
		_ = json.Indent(&text, property.Whole(), strings.Repeat(" ", 11), "  ") // it is valid
		for line := range strings.SplitSeq(text.String(), "\n") {
			p.Line(Plain, start+line)
			start = ""
		}
	}
	p.more("  ", len(properties)-shown)
}

// tieOf says what a link makes of the resource that has it.
func tieOf(link fleet.Link) string {
	switch link.Kind {
	case fleet.ParentLink:
		return "child"
	case fleet.ProviderLink:
		return "managed by it"
	case fleet.PropertyLink:
		return "input " + link.Property
	case fleet.DependencyLink:
		return "dependsOn"
	}
	return link.Kind
}

func (p *Printer) links(links []fleet.Link) {
	if len(links) == 0 {
		return
	}
	p.Blank()
	p.Line(Bold, "It depends on:")
	const mostLinks = 30
	shown := p.limit(len(links), mostLinks)
	for _, link := range links[:shown] {
		reason := tieOf(link)
		if link.Kind == fleet.ParentLink || link.Kind == fleet.ProviderLink {
			reason = link.Kind
		}
		if link.Missing {
			reason += "; not in the state"
		}
		p.Line(Plain, "  "+nameAndType(link.URN)+": "+reason)
	}
	p.more("  ", len(links)-shown)
}

func (p *Printer) impact(v inspect.View) {
	if v.Impact == nil {
		return
	}
	p.Blank()
	if len(v.Impact.Delete) == 0 {
		p.Line(Bold, "Nothing in this stack depends on it.")
		return
	}
	p.tree("A delete takes "+words.Count(len(v.Impact.Delete), "resource")+" with it", v.Impact.Delete)
	if slices.ContainsFunc(v.Impact.Delete, func(a inspect.Affected) bool { return a.Protected }) {
		p.Line(Plain, "  Pulumi refuses that while one of them is protected.")
	}
	p.Blank()
	switch replaced := v.Impact.Replace; len(replaced) {
	case 0:
		p.Line(Bold, "A replacement replaces no other resource, as far as the state records.")
	case len(v.Impact.Delete):
		p.Line(Bold, "A replacement may replace the same. Only a preview can say.")
	default:
		p.tree("A replacement may replace "+words.Count(len(replaced), "resource")+" too", replaced)
	}
}

func (p *Printer) tree(heading string, affected []inspect.Affected) {
	const mostLines = 30
	var data []string
	depths := []int{0}
	for _, a := range affected {
		if depths = append(depths, a.Depth); a.HoldsData {
			data = append(data, a.URN.Name())
		}
	}
	if data != nil {
		heading += ", with the data in " + words.Some(data, 5)
	}
	p.Line(Bold, heading+":")
	shown := p.limit(len(affected), mostLines)
	for i, branch := range branches(depths)[1 : shown+1] {
		a, style := affected[i], Plain
		if a.HoldsData {
			style = Red
		}
		p.Line(style, "  "+branch+nameAndType(a.URN)+": "+tieOf(a.Link)+marksOf(a))
	}
	p.more("  ", len(affected)-shown)
}

func marksOf(a inspect.Affected) string {
	if a.Stays {
		return marks(a.HoldsData, a.Protected) + "; its object stays"
	}
	return marks(a.HoldsData, a.Protected)
}
