package report

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A checkGroup is the findings of one check and one severity in a whole fleet.
type checkGroup struct {
	check    string
	severity doctor.Severity
	count    int
	states   []stateFindings
}

type stateFindings struct {
	*fleet.Result
	findings []doctor.Finding
}

// groupByCheck has the errors first, and then goes by the order of the checks.
func groupByCheck(results []*fleet.Result) []*checkGroup {
	type key struct {
		check    string
		severity doctor.Severity
	}
	groups := map[key]*checkGroup{}
	for _, r := range results {
		for _, f := range r.Findings {
			k := key{f.Check, f.Severity}
			g := cmp.Or(groups[k], &checkGroup{check: f.Check, severity: f.Severity})
			if len(g.states) == 0 || g.states[len(g.states)-1].Result != r {
				g.states = append(g.states, stateFindings{Result: r})
			}
			last := &g.states[len(g.states)-1]
			groups[k], g.count, last.findings = g, g.count+1, append(last.findings, f)
		}
	}
	var ordered []*checkGroup
	for severity := doctor.Error; severity >= doctor.Note; severity-- {
		for _, check := range doctor.Checks() {
			if g := groups[key{check.ID, severity}]; g != nil {
				ordered = append(ordered, g)
			}
		}
	}
	return ordered
}

// twoScreens is the most lines that the findings of a fleet take, if they can be told in so few.
const twoScreens = 70

// fleet writes the findings by check, in as much detail as fits, and then the totals and the states.
func (p *Printer) fleet(scan Scan) {
	var shown []*checkGroup
	var notes []string
	for _, g := range groupByCheck(scan.Results) {
		if p.showsInFull(g.states[0].findings[0]) {
			shown = append(shown, g)
		} else {
			notes = append(notes, fmt.Sprintf("%s (%d)", g.check, g.count))
		}
	}
	p.unreadable(scan.Results)
	layouts := []func(*Printer){
		func(out *Printer) { out.fleetInFull(scan, shown) },
		func(out *Printer) { out.fleetInBrief(scan, shown, 5, 3) },
		func(out *Printer) { out.fleetInBrief(scan, shown, 3, 0) },
		func(out *Printer) { out.fleetInBrief(scan, shown, 0, 0) },
	}
	fits := func(layout func(*Printer)) bool { return p.Verbose || countLines(layout) <= twoScreens }
	if !p.Verbose && countStates(shown) > twoScreens { // so that a large fleet is not written out to be measured
		layouts = layouts[1:]
	}
	for len(layouts) > 1 && !fits(layouts[0]) {
		layouts = layouts[1:]
	}
	layouts[0](p)
	if notes != nil {
		p.notes(notes)
		p.Blank()
	}
	p.setAside(scan)
	p.fleetTable(scan)
}

func countStates(groups []*checkGroup) (count int) {
	for _, g := range groups {
		count += len(g.states)
	}
	return count
}

func countLines(write func(*Printer)) int {
	var text bytes.Buffer
	trial := NewPrinter(&text, false)
	write(trial)
	_ = trial.Flush() // into memory
	return bytes.Count(text.Bytes(), []byte("\n"))
}

func (p *Printer) unreadable(results []*fleet.Result) {
	const mostShown = 5
	isReadable := func(r *fleet.Result) bool { return r.Status() != fleet.Unreadable }
	failed := slices.DeleteFunc(slices.Clone(results), isReadable)
	shown := p.limit(len(failed), mostShown)
	for _, r := range failed[:shown] {
		p.failure(r.Name, r.Err)
		p.Blank()
	}
	p.more("Unreadable too: ", len(failed)-shown)
}

func (p *Printer) fleetInFull(scan Scan, groups []*checkGroup) {
	for _, g := range groups {
		for _, state := range g.states {
			for _, alike := range groupByCause(state.findings) {
				p.group(alike, scan.Target(state.Result), "  in "+stateLabel(state.Result))
				p.Blank()
			}
		}
	}
	if p.hasShownOption {
		p.Line(Plain, optionsAreDryRuns)
		p.Blank()
	}
	for _, r := range worstFirst(scan.Results) {
		target := scan.Target(r)
		if r.Err != nil || !r.NextStep(target).Needed() {
			continue
		}
		p.Line(Bold, Heading(r.Source, r.StackName, r.Project, r.Resources)+": "+Counts(fleet.Summarise(r))+".")
		p.nextStep(r.NextStep(target))
		if !r.Stored.InReach() { // nobody expects a backend's own files to be exports
			p.importObstacle(r, target)
		}
		p.Blank()
	}
}

// stateLabel names a state by its stack, and by its file where that does not follow.
func stateLabel(r *fleet.Result) string {
	if r.Path == "" || r.Stored.InReach() {
		return cmp.Or(r.FullName, r.Name)
	}
	return r.FullName + " (" + r.Name + ")"
}

func briefLabel(r *fleet.Result) string {
	if r.Path == "" || r.Stored.InReach() {
		return stateLabel(r)
	}
	return r.Name
}

// fleetInBrief has, for the first few states of each error and of each other finding, one example and the command that
// shows them all. With none, it only names some states.
func (p *Printer) fleetInBrief(scan Scan, groups []*checkGroup, ofErrors, ofOthers int) {
	for _, g := range groups {
		check, _ := config.FindCheck(g.check)
		p.Linef(severityStyles[g.severity], "%s %s: %s (%d in %s)",
			g.severity, g.check, check.Summary, g.count, words.Count(len(g.states), "state"))
		shown := min(len(g.states), ofOthers)
		if g.severity == doctor.Error {
			shown = min(len(g.states), ofErrors)
		}
		for _, state := range g.states[:shown] {
			example := briefLabel(state.Result) + ", " + exampleOf(state.findings) + ": " + state.findings[0].Message
			p.Line(Plain, "  "+shortened(example, Width+40))
			if g.check != checkid.SharedID || g.severity == doctor.Error { // the warning takes both states
				p.Line(Cyan, "      "+scan.Target(state.Result).Line(suggest.Doctor("scan")))
			}
		}
		p.otherStates(g.states[shown:], shown > 0)
	}
	p.Blank()
	p.Line(Plain, "A scan of one state has its findings in full, and what to do. So has --verbose, for all.")
	p.Blank()
}

func exampleOf(findings []doctor.Finding) string {
	name := cmp.Or(snapshot.URN(findings[0].URN).Name(), "the stack")
	if len(findings) == 1 {
		return name
	}
	return fmt.Sprintf("%s and %d more", name, len(findings)-1)
}

func (p *Printer) otherStates(states []stateFindings, followsSome bool) {
	const mostNamed = 3
	names := make([]string, len(states))
	for i, state := range states {
		names[i] = briefLabel(state.Result)
	}
	switch {
	case len(names) == 0:
	case followsSome:
		p.Paragraph("  also in ", words.Some(names, mostNamed))
	default:
		p.Paragraph("  in ", words.Some(names, mostNamed))
	}
}

func worstFirst(results []*fleet.Result) []*fleet.Result {
	results = slices.Clone(results)
	slices.SortStableFunc(results, func(a, b *fleet.Result) int { return cmp.Compare(a.Status(), b.Status()) })
	return results
}

// fleetTable ends the report. Of many states it has the worst, and counts the others by their status.
func (p *Printer) fleetTable(scan Scan) {
	const mostRows = 15
	total := fleet.Summarise(scan.Results...)
	states, resources := words.Count(total.States, "state"), words.Count(total.Resources, "resource")
	p.Linef(Bold, "%s, %s: %s.", states, resources, Counts(total))
	p.Blank()
	results := worstFirst(scan.Results)
	shown := p.limit(len(results), mostRows)
	rows := [][]string{{"STACK", "RESOURCES", "ERRORS", "WARNINGS", "NOTES", "STATUS", "SOURCE"}}
	for _, r := range results[:shown] {
		sum := fleet.Summarise(r)
		rows = append(rows, []string{
			stackCell(r), strconv.Itoa(r.Resources),
			strconv.Itoa(sum.Errors), strconv.Itoa(sum.Warnings), strconv.Itoa(sum.Notes),
			statusText(r), r.Name,
		})
	}
	p.table(rows)
	if shown < len(results) {
		p.Linef(Plain, "The others: %s. --verbose lists them.", countByStatus(results[shown:]))
	}
}

func countByStatus(results []*fleet.Result) string {
	counts := map[fleet.Status]int{}
	for _, r := range results {
		counts[r.Status()]++
	}
	var parts []string
	for _, status := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[status], " ", statusTexts[status]))
	}
	return strings.Join(parts, ", ")
}
