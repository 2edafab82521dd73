package report

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// pageFindings are findings of one check and one severity, which the filters show or hide together: their commands
// may act on all of them.
type pageFindings struct {
	Check    string
	Severity doctor.Severity
	Cause    pageText
	// Excuse is set for findings that are not counted: "ignored".
	Excuse string
	// Items are the first of Count findings.
	Items []pageFinding
	Count int

	InEach, Effect, Advice pageText
	Repairs                pageList
	Options                []pageOption
	Steps                  []pageText
}

type pageFinding struct {
	URN, Position, Path, Message pageText
	// Reason is that of the ignore that hides it.
	Reason  pageText
	Options []pageOption
}

func (g pageFindings) Tone() tone { return severityTones[g.Severity] }

// More counts the findings that are not listed.
func (g pageFindings) More() int { return g.Count - len(g.Items) }

// OptionsNote says that options are dry runs, if there are any.
func (g pageFindings) OptionsNote() string {
	if g.Options != nil || slices.ContainsFunc(g.Items, func(f pageFinding) bool { return f.Options != nil }) {
		return optionsAreDryRuns
	}
	return ""
}

// A findingLister lays out the findings of one state.
type findingLister struct {
	PageOptions
	target suggest.Target
	// mostOfCheck is a limit for each check and severity, so that a flood of one hides no other.
	mostOfCheck int
}

type checkAndSeverity struct {
	check    string
	severity doctor.Severity
}

// groups lists findings by cause. The causes for which a check has no room left are counted in one last group.
func (l findingLister) groups(findings []doctor.Finding) []pageFindings {
	var groups []pageFindings
	listed, overflow := map[checkAndSeverity]int{}, map[checkAndSeverity]int{}
	for _, g := range groupByCause(findings) {
		key := checkAndSeverity{g[0].Check, g[0].Severity}
		if shown := l.limit(len(g), l.mostOfCheck-listed[key]); shown > 0 {
			listed[key] += shown
			groups = append(groups, l.group(g, shown))
			continue
		}
		if _, exists := overflow[key]; !exists {
			overflow[key] = len(groups)
			groups = append(groups, summaryGroup(key))
		}
		groups[overflow[key]].Count += len(g)
	}
	return groups
}

// summaryGroup starts a group for findings that need not share a cause.
func summaryGroup(key checkAndSeverity) pageFindings {
	check, _ := config.FindCheck(key.check)
	return pageFindings{Check: key.check, Severity: key.severity, Cause: pageText(check.Summary)}
}

func (l findingLister) group(g group, shown int) pageFindings {
	first := g[0]
	out := pageFindings{
		Check: first.Check, Severity: first.Severity, Cause: pageText(first.Cause), Count: len(g),
		Effect: pageText(first.Effect), Repairs: l.repairs(g, shown), Steps: pageTexts(fleet.StepLines(g, l.target)),
	}
	if g.sharesMessage() {
		out.InEach = pageText(first.Message)
	}
	if slices.ContainsFunc(g, fleet.NeedsDecision) {
		out.Advice = pageText(l.target.Stack.Prose(first.Advice))
	}
	jointChoices, sharesChoices := fleet.JointChoices(g)
	if sharesChoices {
		out.Options = l.options(jointChoices)
	}
	for _, f := range g[:shown] {
		item := pageFindingOf(f)
		if out.InEach != "" {
			item.Message = ""
		}
		if !sharesChoices {
			item.Options = l.options(f.Choices)
		}
		out.Items = append(out.Items, item)
	}
	return out
}

func pageFindingOf(f doctor.Finding) pageFinding {
	return pageFinding{
		URN: pageText(f.URN), Position: pageText(snapshot.Position(f.Line, f.Column)),
		Path: pageText(f.Path), Message: pageText(f.Message),
	}
}

// repairs describes the fixes of a group: in one sentence if it can, and otherwise no more than it has findings listed.
func (l findingLister) repairs(g group, most int) pageList {
	repairs := distinctRepairs(g)
	differsInSafety := func(r repair) bool { return r.safe != repairs[0].safe }
	joint := jointRepairs[g[0].Check]
	if len(repairs) > 1 && joint != "" && !l.Verbose && !slices.ContainsFunc(repairs, differsInSafety) {
		repairs = []repair{{joint, repairs[0].safe}}
	}
	shown := min(len(repairs), most)
	list := pageList{More: len(repairs) - shown}
	for _, r := range repairs[:shown] {
		list.Lines = append(list.Lines, pageText(r.String()))
	}
	return list
}

func (l findingLister) options(choices []doctor.Choice) (options []pageOption) {
	for _, choice := range choices {
		command := pageText(l.target.Line(suggest.Doctor(choice.Args...)))
		options = append(options, pageOption{pageText(choice.Purpose), []pageText{command}})
	}
	return options
}

// setAside lists what the configuration and the baseline keep out of the counts.
func (l findingLister) setAside(r *fleet.Result) []pageFindings {
	type key struct {
		checkAndSeverity
		excuse string
	}
	var groups []pageFindings
	places := map[key]int{}
	add := func(f doctor.Finding, excuse, reason string) {
		k := key{checkAndSeverity{f.Check, f.Severity}, excuse}
		if _, exists := places[k]; !exists {
			places[k] = len(groups)
			groups = append(groups, summaryGroup(k.checkAndSeverity))
		}
		g := &groups[places[k]]
		g.Excuse = excuse
		g.Count++
		if l.limit(g.Count, l.mostOfCheck) == g.Count {
			item := pageFindingOf(f)
			item.Reason = pageText(reason)
			g.Items = append(g.Items, item)
		}
	}
	for _, f := range r.Ignored {
		add(f.Finding, "ignored", f.By.Place+": "+f.By.Reason)
	}
	for _, f := range r.Known {
		add(f, "in the baseline", "")
	}
	return groups
}
