package report

import (
	"io"
	"slices"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/gate"
)

type explainPage struct {
	pageFrame
	Source pageText
	// Gate is nil if the headline says as much.
	Gate   *pageGate
	Errors pageList
	// FoldsErrors is set if Pulumi's messages have causes below: the advice in a message itself may do harm.
	FoldsErrors bool
	Hazards     []pageHazards
	// Grave are the changes to what holds data, is protected or has an allow. None is ever left out.
	Grave, Mild pageChanges
	Causes      []pageCause
	MoreCauses  int
	LastImport  pageStep
	Notes       []pageText
}

type pageGate struct {
	Verdict, Flags string
	Tone           tone
	Reasons        []pageText
}

type pageHazards struct {
	Kind, Headline string
	Items          []pageHazard
	More           int
	Advice         pageText
}

type pageHazard struct{ Resource, Message pageText }

type pageChanges struct {
	Rows []pageChange
	More int
}

func (c pageChanges) Count() int { return len(c.Rows) + c.More }

type pageChange struct {
	pageResource
	Name, Type                     pageText
	Retained, IsAllowed, FailsGate bool
}

var gateTones = map[gate.Result]tone{gate.Passed: toneGood, gate.Failed: toneBad, gate.Unknown: toneWarning}

// ExplainHTML writes a preview as one self-contained page: the verdict, what is at risk, and each cause with its graph.
func ExplainHTML(out io.Writer, e Explanation, options PageOptions) error {
	groups := e.groups()
	shown := groups[:options.limit(len(groups), mostCauses)]
	lister := causeLister{options, e.Target}
	isError := func(c *explain.Cause) bool { return c.Severity == doctor.Error }
	page := explainPage{
		pageFrame:   options.frame("explain", sentence(e.totals(groups))),
		Source:      pageText(e.Source),
		Gate:        pageGateOf(e.Gate),
		Errors:      options.list(e.Errors),
		FoldsErrors: slices.ContainsFunc(e.Diagnoses, isError),
		MoreCauses:  len(groups) - len(shown),
	}
	for _, alike := range explain.GroupHazards(e.Causes) {
		page.Hazards = append(page.Hazards, lister.hazards(alike))
	}
	page.Grave, page.Mild = lister.changes(e.Gate)
	commands, lastImport := e.commandLines(shown)
	for i, g := range shown {
		page.Causes = append(page.Causes, lister.cause(i+1, g, commands[i]))
	}
	if lastImport != "" {
		page.LastImport = pageStep{beforeLastImport, []pageText{pageText(lastImport)}}
	}
	for _, note := range e.Notes {
		page.Notes = append(page.Notes, lister.prose(note))
	}
	return writePage(out, "explain.html", page)
}

func pageGateOf(verdict gate.Verdict) *pageGate {
	if verdict.IsDefault() && verdict.Result != gate.Unknown {
		return nil
	}
	return &pageGate{
		Verdict: sentence(gateTexts[verdict.Result]), Flags: failOnFlags(verdict),
		Tone: gateTones[verdict.Result], Reasons: pageTexts(verdict.Reasons),
	}
}

func (l causeLister) hazards(alike []explain.Hazard) pageHazards {
	shown := l.limit(len(alike), mostOnPage)
	out := pageHazards{
		Kind: alike[0].Kind, Headline: hazardHeadline, More: len(alike) - shown, Advice: l.prose(alike[0].Advice),
	}
	for _, hazard := range alike[:shown] {
		out.Items = append(out.Items, pageHazard{pageText(resourceName(hazard.URN)), pageText(hazard.Message)})
	}
	return out
}

func (l causeLister) changes(verdict gate.Verdict) (grave, mild pageChanges) {
	isDefault := verdict.IsDefault() // then every change fails, and a mark would tell none apart
	for _, c := range verdict.Changes {
		row := pageChange{
			pageResource: pageResourceOf(explain.Affected{
				URN: c.URN, Action: c.Action, HoldsData: c.HoldsData, Protected: c.Protected,
			}),
			Name: pageText(c.URN.Name()), Type: pageText(c.URN.Parts().Type),
			Retained: c.Retained, IsAllowed: c.IsAllowed(), FailsGate: c.Fails && !isDefault,
		}
		if isGrave(c) {
			grave.Rows = append(grave.Rows, row)
		} else {
			mild.Rows = append(mild.Rows, row)
		}
	}
	shown := l.limit(len(mild.Rows), mostOnPage)
	return grave, pageChanges{mild.Rows[:shown], len(mild.Rows) - shown}
}
