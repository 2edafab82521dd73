package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A Scan is the outcome of scanning some states.
type Scan struct {
	Results []*fleet.Result
	// Fleet is set for a directory, all stacks or several files: the report then ends with a table.
	Fleet bool
	// Baseline is set if the scan was compared with one.
	Baseline *fleet.Comparison
	// Target says how printed commands name a state.
	Target func(*fleet.Result) suggest.Target
}

// Counts puts the numbers of findings into words: "1 error, 2 warnings, 0 notes".
func Counts(sum fleet.Summary) string {
	parts := []string{
		words.Count(sum.Errors, "error"), words.Count(sum.Warnings, "warning"), words.Count(sum.Notes, "note"),
	}
	if sum.Ignored > 0 {
		parts = append(parts, fmt.Sprintf("%d ignored", sum.Ignored))
	}
	if sum.Known > 0 {
		parts = append(parts, fmt.Sprintf("%d in the baseline", sum.Known))
	}
	if sum.Unreadable > 0 {
		parts = append(parts, fmt.Sprintf("%d unreadable", sum.Unreadable))
	}
	counts := strings.Join(parts, ", ")
	if sum.Omitted > 0 {
		counts += fmt.Sprintf(" (%d of them are only counted: a report keeps %d of a kind)",
			sum.Omitted, fleet.MostAlike)
	}
	return counts
}

// Heading names a state and where it came from: "state.json: stack shop/dev, 5 resources".
// stack and project are those of the state's URNs, and may be empty.
func Heading(source fleet.Source, stack, project string, resources int) string {
	count := words.Count(resources, "resource")
	name := stackName(project, stack)
	switch {
	case stack == "":
		return fmt.Sprintf("%s: %s", source.Name, count)
	case source.Stack == stack || source.Stack == name:
		return fmt.Sprintf("stack %s, %s", name, count)
	case strings.HasSuffix(source.Stack, "/"+name): // the user gave the organization too
		return fmt.Sprintf("stack %s, %s", source.Stack, count)
	}
	return fmt.Sprintf("%s: stack %s, %s", source.Name, name, count)
}

// stackName returns "project/stack", or the stack alone if the project is not known.
func stackName(project, stack string) string {
	if project == "" {
		return stack
	}
	return project + "/" + stack
}

// Scan writes the text report.
func (p *Printer) Scan(scan Scan) {
	if scan.Fleet {
		p.fleet(scan)
		return
	}
	r := scan.Results[0]
	target := scan.Target(r)
	p.Line(Bold, Heading(r.Source, r.StackName, r.Project, r.Resources))
	p.Findings(r.Findings, target)
	p.Blank()
	p.setAside(scan)
	p.Line(Bold, Counts(fleet.Summarise(r))+".")
	p.nextStep(r.NextStep(target))
	p.importObstacle(r, target)
}

// importObstacle ends the report of a file that Pulumi would refuse for its form.
func (p *Printer) importObstacle(r *fleet.Result, target suggest.Target) {
	if r.Redacted {
		p.Line(Plain, "This is a redacted copy: its names, IDs and values are stand-ins, and it cannot be imported.")
	}
	if r.ImportObstacle == "" {
		return
	}
	p.Paragraph("", "Pulumi's import refuses this file, because it "+r.ImportObstacle+". "+
		"What stack-doctor writes is a plain export. To convert the file and change nothing else:")
	p.Line(Cyan, "  "+fleet.Conversion(target))
}

const readMore = "Next, if you want to read more about this check:"

// stepTexts are the lines that lead to the command of the next step.
var stepTexts = map[fleet.Purpose][]string{
	fleet.ExportAgain:    {"Next, do not import this file, but export again:"},
	fleet.Recover:        {"Next, get the steps that bring the stack back, in order:"},
	fleet.AwaitUpdate:    {"Next, see whether that update is still running:"},
	fleet.TryRepairs:     {"Next, see what would repair the original:"},
	fleet.RepairToOutput: {"Next, write a repaired export:"},
	fleet.Repair:         {"Next, repair it (a backup is kept; without --write it only shows the changes):"},
	fleet.ReviewRepairs:  {"Next, look at the repairs that need review:"},
	fleet.ChooseOption:   {"This cannot be fixed automatically. Choose one of the options above.", readMore},
	fleet.FollowAdvice:   {"This cannot be fixed automatically. Follow the advice above.", readMore},
	fleet.ListExcused:    {"The state still has faults that are ignored or in the baseline. To see them:"},
	fleet.NothingToDo:    {"The stack has no resources, so there is nothing to repair."},
	fleet.ExplainPreview: {"The state is healthy. If a preview still replaces something, ask why:"},
}

func (p *Printer) nextStep(step fleet.Step) {
	style := Green
	if step.Needed() || step.Purpose == fleet.ListExcused {
		style = Plain
	}
	for _, line := range stepTexts[step.Purpose] {
		p.Line(style, line)
	}
	if step.Command != "" {
		p.Line(Cyan, "  "+step.Command)
	}
}

var statusTexts = map[fleet.Status]string{
	fleet.Unreadable: "unreadable",
	fleet.Damaged:    "damaged",
	fleet.Excused:    "known errors",
	fleet.AtRisk:     "at risk",
	fleet.Locked:     "locked",
	fleet.Healthy:    "healthy",
	fleet.NotAState:  "skipped: not a state",
}

func statusText(r *fleet.Result) string {
	status := r.Status()
	if status == fleet.Healthy && r.Resources == 0 {
		return "healthy (no resources)"
	}
	return statusTexts[status]
}

// stackCell names a result's stack in a table.
func stackCell(r *fleet.Result) string { return cmp.Or(r.FullName, "-") }
