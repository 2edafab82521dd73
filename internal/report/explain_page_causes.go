package report

import (
	"cmp"

	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// A pageCause is one fault, in one or more resources.
type pageCause struct {
	Number        int
	Kind, Verdict string
	Tone          tone
	HoldsData     bool
	// Why and Properties are here if all the resources share them, and otherwise with each.
	Quote, Why pageText
	Properties []pageProperty
	// Drawings show one graph, for a wide window and for a narrow one. There are none if it is too large to read.
	Drawings    []drawing
	Origins     []pageOrigin
	More        int
	Advice      pageText
	Commands    []pageText
	Options     []pageOption
	OptionsNote string
}

// A pageOrigin is a resource in which a cause lies.
type pageOrigin struct {
	pageResource
	Why        pageText
	Details    []pageText
	Properties []pageProperty
	Affected   []pageResource
	// More counts what is affected and not listed, of which MoreGrave hold data or are protected.
	More      int
	MoreGrave []pageResource
}

type pageResource struct {
	Action               preview.Action
	URN                  pageText
	Depth                int
	HoldsData, Protected bool
}

// deepestOnPage keeps room for the text of a deep tree in a narrow window.
const deepestOnPage = 6

func (r pageResource) Indent() int { return min(r.Depth, deepestOnPage) }

type pageProperty struct{ Path, Old, New pageText }

var verdictTones = map[explain.Verdict]tone{
	explain.Real:      toneBad,
	explain.Damage:    toneWarning,
	explain.Uncertain: toneInfo,
	explain.NoVerdict: toneQuiet,
}

// A causeLister lays out the causes of one preview.
type causeLister struct {
	PageOptions
	target suggest.Target
}

func (l causeLister) prose(text string) pageText { return pageText(l.target.Stack.Prose(text)) }

func (l causeLister) cause(number int, g explain.Group, commands []string) pageCause {
	first, shown := g[0], l.limit(len(g), mostOnPage)
	out := pageCause{
		Number: number, Kind: first.Kind, Verdict: verdictOf(g),
		Tone:  cmp.Or(severityTones[first.Severity], verdictTones[first.Verdict]),
		Quote: pageText(first.Quote), Drawings: graphOf(g).drawings(), More: len(g) - shown,
		Advice: l.prose(first.Advice), Commands: pageTexts(commands), Options: l.options(g),
	}
	switch common := g.CommonMessage(); {
	case common != "":
		out.Why, out.Properties = pageText(inEachCase(common)), pageProperties(g.CommonProperties())
	case len(g) == 1:
		out.Why, out.Properties = pageText(sentence(first.Message)), pageProperties(first.Properties)
	}
	for _, cause := range g {
		out.HoldsData = out.HoldsData || cause.HoldsData
	}
	for _, cause := range g[:shown] {
		origin := l.origin(cause)
		if out.Why == "" {
			origin.Why = pageText(sentence(cause.Message))
		}
		if out.Properties == nil {
			origin.Properties = pageProperties(cause.Properties)
		}
		if origin.URN != "" || origin.Why != "" || origin.Details != nil {
			out.Origins = append(out.Origins, origin)
		}
	}
	if out.Options != nil {
		out.OptionsNote = optionsAreDryRuns
	}
	return out
}

func (l causeLister) origin(cause *explain.Cause) pageOrigin {
	shown := l.limit(len(cause.Affected), mostOnPage)
	out := pageOrigin{More: len(cause.Affected) - shown}
	if cause.URN != "" {
		out.pageResource = pageResourceOf(explain.Affected{
			URN: cause.URN, Action: cause.Action, HoldsData: cause.RisksOwnData, Protected: cause.Protected,
		})
	}
	for _, detail := range cause.Details {
		out.Details = append(out.Details, pageText(detail))
	}
	for i, affected := range cause.Affected {
		if i < shown {
			out.Affected = append(out.Affected, pageResourceOf(affected))
		} else if affected.HoldsData || affected.Protected {
			out.MoreGrave = append(out.MoreGrave, pageResourceOf(affected))
		}
	}
	return out
}

func (l causeLister) options(g explain.Group) (options []pageOption) {
	for place, option := range g[0].Options {
		out := pageOption{Purpose: pageText(option.Purpose)}
		for _, command := range g.OptionCommands(place) {
			out.Commands = append(out.Commands, pageText(l.target.Line(command)))
		}
		options = append(options, out)
	}
	return options
}

func pageResourceOf(r explain.Affected) pageResource {
	out := pageResource{
		URN: pageText(resourceName(r.URN)), Depth: r.Depth, HoldsData: r.HoldsData, Protected: r.Protected,
	}
	if r.Action != preview.Same {
		out.Action = r.Action
	}
	return out
}

func pageProperties(changes []explain.PropertyChange) (list []pageProperty) {
	for _, change := range changes {
		list = append(list, pageProperty{pageText(change.Path), pageText(change.Old), pageText(change.New)})
	}
	return list
}
