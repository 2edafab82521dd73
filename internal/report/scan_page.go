package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

const (
	// In a fleet of more than largeFleet states, each lists fewer findings of a check.
	largeFleet, mostInLargeFleet = 100, 20
	// mostUnfolded is how many of the worst stacks are open at first.
	mostUnfolded = 3
)

type scanPage struct {
	pageFrame
	Total    fleet.Summary
	IsFleet  bool
	Sections []healthSection
	// Checks are those with a finding on the page, for the filter.
	Checks          []string
	Gone, Unscanned pageList
}

// A healthSection is the stacks of one status.
type healthSection struct {
	Status fleet.Status
	Title  string
	Tone   tone
	Stacks []pageStack
}

type pageStack struct {
	Name, Source pageText
	fleet.Summary
	IsOpen, IsUnreadable, IsSkipped bool
	// Failure is why the state could not be read.
	Failure []pageText
	Groups  []pageFindings
	// SetAside are the findings that are ignored or in the baseline.
	SetAside       []pageFindings
	Next           pageStep
	ImportObstacle pageText
	Conversion     []pageText
}

type pageStep struct {
	Lead     pageText
	Commands []pageText
}

var statusTones = map[fleet.Status]tone{
	fleet.Unreadable: toneBad,
	fleet.Damaged:    toneBad,
	fleet.Excused:    toneWarning,
	fleet.AtRisk:     toneWarning,
	fleet.Locked:     toneInfo,
	fleet.Healthy:    toneGood,
	fleet.NotAState:  toneQuiet,
}

// ScanHTML writes a scan as one self-contained page: the stacks by health, worst first.
func ScanHTML(out io.Writer, scan Scan, options PageOptions) error {
	total := fleet.Summarise(scan.Results...)
	page := scanPage{
		pageFrame: options.frame("scan", fmt.Sprintf("%s in %s", Counts(total), words.Count(total.States, "state"))),
		Total:     total,
		IsFleet:   scan.Fleet,
		Gone:      options.list(goneLines(scan.Baseline)),
	}
	if scan.Fleet && scan.Baseline != nil {
		page.Unscanned = options.list(scan.Baseline.Unscanned)
	}
	mostOfCheck := mostOnPage
	if total.States > largeFleet {
		mostOfCheck = mostInLargeFleet
	}
	for i, r := range worstFirst(scan.Results) {
		lister := findingLister{options, scan.Target(r), mostOfCheck}
		stack := lister.stack(r, scan.Fleet)
		stack.IsOpen = !scan.Fleet || i < mostUnfolded && r.Status() < fleet.Healthy
		page.add(r.Status(), stack)
	}
	page.Checks = checksIn(page.Sections)
	return writePage(out, "scan.html", page)
}

// add relies on the stacks coming in the order of their statuses.
func (p *scanPage) add(status fleet.Status, stack pageStack) {
	if len(p.Sections) == 0 || p.Sections[len(p.Sections)-1].Status != status {
		section := healthSection{Status: status, Title: statusTexts[status], Tone: statusTones[status]}
		p.Sections = append(p.Sections, section)
	}
	last := &p.Sections[len(p.Sections)-1]
	last.Stacks = append(last.Stacks, stack)
}

func checksIn(sections []healthSection) []string {
	checks := map[string]bool{}
	for _, section := range sections {
		for _, stack := range section.Stacks {
			for _, g := range slices.Concat(stack.Groups, stack.SetAside) {
				checks[g.Check] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(checks))
}

func (l findingLister) stack(r *fleet.Result, isFleet bool) pageStack {
	stack := pageStack{
		Name: pageText(cmp.Or(r.FullName, r.Name)), Summary: fleet.Summarise(r),
		IsUnreadable: r.Status() == fleet.Unreadable, IsSkipped: r.Skipped,
	}
	if source := pageText(r.Name); source != stack.Name {
		stack.Source = source
	}
	if stack.IsUnreadable {
		stack.Failure = pageTexts(strings.Split(r.Err.Error(), "\n"))
	}
	if stack.IsUnreadable || stack.IsSkipped {
		return stack
	}
	stack.Groups = l.groups(r.Findings)
	stack.SetAside = l.setAside(r)
	next := r.NextStep(l.target)
	stack.Next.Lead = pageText(strings.Join(stepTexts[next.Purpose], " "))
	if next.Command != "" {
		stack.Next.Commands = []pageText{pageText(next.Command)}
	}
	isBackendFile := isFleet && r.Stored.InReach() // nobody expects those to be exports
	if r.ImportObstacle != "" && !isBackendFile {
		stack.ImportObstacle = pageText(r.ImportObstacle)
		stack.Conversion = []pageText{pageText(fleet.Conversion(l.target))}
	}
	return stack
}
