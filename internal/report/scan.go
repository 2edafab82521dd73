package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A Scan is the outcome of scanning some states.
type Scan struct {
	Results []*fleet.Result
	// Fleet is set for a directory, all stacks or several files: the report then ends with a table.
	Fleet bool
	// Target says how printed commands name a state.
	Target func(*fleet.Result) suggest.Target
}

// A Summary counts what a scan found.
type Summary struct {
	States     int `json:"states"`
	Resources  int `json:"resources"`
	Errors     int `json:"errors"`
	Warnings   int `json:"warnings"`
	Notes      int `json:"notes"`
	Ignored    int `json:"ignored"`
	Unreadable int `json:"unreadable"`
}

// Count returns the summary of some findings.
func Count(findings []doctor.Finding) Summary {
	var sum Summary
	sum.add(findings)
	return sum
}

func (sum *Summary) add(findings []doctor.Finding) {
	for _, f := range findings {
		switch f.Severity {
		case doctor.Error:
			sum.Errors++
		case doctor.Warning:
			sum.Warnings++
		default:
			sum.Notes++
		}
	}
}

// Summarise counts over states.
func Summarise(results ...*fleet.Result) Summary {
	var sum Summary
	for _, r := range results {
		if r.Skipped {
			continue
		}
		if r.Err != nil {
			sum.Unreadable++
		}
		sum.States, sum.Resources, sum.Ignored = sum.States+1, sum.Resources+r.Resources, sum.Ignored+r.Ignored
		sum.add(r.Findings)
	}
	return sum
}

func (sum Summary) String() string {
	text := words.Count(sum.Errors, "error") + ", " + words.Count(sum.Warnings, "warning") + ", " + words.Count(sum.Notes, "note")
	if sum.Ignored > 0 {
		text += fmt.Sprintf(", %d ignored", sum.Ignored)
	}
	if sum.Unreadable > 0 {
		text += fmt.Sprintf(", %d unreadable", sum.Unreadable)
	}
	return text
}

// Heading names a state and where it came from.
func Heading(source, stack, project string, resources int) string {
	switch {
	case stack == "":
		return fmt.Sprintf("%s: %s", source, words.Count(resources, "resource"))
	case project == "":
		return fmt.Sprintf("%s: stack %s, %s", source, stack, words.Count(resources, "resource"))
	}
	return fmt.Sprintf("%s: stack %s of project %s, %s", source, stack, project, words.Count(resources, "resource"))
}

// Scan writes the text report.
func (p *Printer) Scan(scan Scan) {
	for _, r := range scan.Results {
		sum := Summarise(r)
		switch {
		case r.Skipped:
			continue
		case r.Err != nil:
			for line := range strings.Lines(r.Name + ": " + r.Err.Error()) {
				p.Line(Red, strings.TrimSuffix(line, "\n"))
			}
			p.Blank()
			continue
		case scan.Fleet && sum.Errors+sum.Warnings == 0 && (!p.Verbose || sum.Notes == 0):
			continue
		}
		p.Line(Bold, Heading(r.Name, r.StackName, r.Project, r.Resources))
		p.Findings(r.Findings, scan.Target(r))
		p.Blank()
		p.Line(Bold, sum.String()+".")
		p.nextStep(r, scan.Target(r))
		if scan.Fleet {
			p.Blank()
		}
	}
	if scan.Fleet {
		p.fleetTable(scan)
	}
}

// nextCommand returns what to run next and why, or "" if there is nothing to do.
func nextCommand(findings []doctor.Finding, target suggest.Target) (why, command string) {
	fixable := func(safe bool) bool {
		return slices.ContainsFunc(findings, func(f doctor.Finding) bool {
			return f.Fix != nil && f.Fix.Safe == safe && (safe || f.Severity > doctor.Note)
		})
	}
	fix := target.Line(suggest.Doctor("fix", "--write"))
	switch {
	case guard.HasNullSecrets(findings):
		return "do not import this file, but export again", target.Stack.Export(suggest.DefaultFile)
	case fixable(true) && target.Output != "":
		return "write a repaired export", fix
	case fixable(true):
		return "repair it (a backup is kept; without --write it only shows the changes)", fix
	case fixable(false):
		return "look at the repairs that need review", target.Line(suggest.Doctor("fix", "--include-review"))
	case len(findings) > 0 && findings[0].Severity > doctor.Note:
		return "this takes a decision, not a repair. To read more", suggest.Doctor("checks", findings[0].Check).String()
	}
	return "", ""
}

func (p *Printer) nextStep(r *fleet.Result, target suggest.Target) {
	why, command := nextCommand(r.Findings, target)
	switch {
	case command != "":
		p.Line(Plain, "Next, "+why+":")
		p.Line(Cyan, "  "+command)
	case r.Resources == 0:
		p.Line(Green, "The stack has no resources, so there is nothing to repair.")
	default:
		p.Line(Green, "The state is healthy. If a preview still replaces something, ask why:")
		p.Line(Cyan, "  "+target.Stack.Line(suggest.Doctor("explain")))
	}
}

func status(r *fleet.Result) string {
	switch sum := Summarise(r); {
	case r.Skipped:
		return "skipped: not a state"
	case r.Err != nil:
		return "unreadable"
	case sum.Errors > 0:
		return "damaged"
	case sum.Warnings > 0:
		return "at risk"
	case r.Resources == 0:
		return "healthy (no resources)"
	}
	return "healthy"
}

func stackLabel(r *fleet.Result) string {
	if label := strings.TrimPrefix(r.Project+"/"+r.StackName, "/"); label != "" {
		return label
	}
	return "-"
}

func (p *Printer) fleetTable(scan Scan) {
	total := Summarise(scan.Results...)
	p.Linef(Bold, "%s, %s: %s.", words.Count(total.States, "state"), words.Count(total.Resources, "resource"), total)
	p.Blank()
	rows := [][]string{{"STACK", "RESOURCES", "ERRORS", "WARNINGS", "NOTES", "STATUS", "SOURCE"}}
	for _, r := range scan.Results {
		sum := Summarise(r)
		rows = append(rows, []string{
			stackLabel(r), strconv.Itoa(r.Resources), strconv.Itoa(sum.Errors), strconv.Itoa(sum.Warnings), strconv.Itoa(sum.Notes), status(r), r.Name,
		})
	}
	p.table(rows)
}
