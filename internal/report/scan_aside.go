package report

import (
	"fmt"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// setAside writes what the configuration and the baseline keep out of the counts, and which entries are gone.
func (p *Printer) setAside(scan Scan) {
	var ignored, known []string
	for _, r := range scan.Results {
		if !p.Verbose {
			break
		}
		for _, f := range r.Ignored {
			ignored = append(ignored, fmt.Sprintf("%s (%s: %s)", briefly(r, f.Finding), f.By.Place, f.By.Reason))
		}
		for _, f := range r.Known {
			known = append(known, briefly(r, f))
		}
	}
	p.section("Ignored:", ignored)
	p.section("In the baseline:", known)
	p.section("Gone since the baseline was written; --write-baseline takes them out:", goneLines(scan.Baseline))
	if scan.Fleet && scan.Baseline != nil && scan.Baseline.Unscanned != nil {
		p.Paragraph("", "The baseline also has stacks that were not scanned: "+
			words.Some(scan.Baseline.Unscanned, 5)+".")
		p.Blank()
	}
}

func briefly(r *fleet.Result, f doctor.Finding) string {
	return fmt.Sprintf("%s %s in %s, %s: %s", f.Severity, f.Check, r.FullName, placeOf(f), f.Message)
}

func goneLines(c *fleet.Comparison) (lines []string) {
	if c == nil {
		return nil
	}
	for _, entry := range c.Gone {
		place := strings.TrimSpace(entry.URN + " " + entry.Path)
		lines = append(lines, fmt.Sprintf("%s %s in %s: %s", entry.Severity, entry.Check, entry.Stack, place))
	}
	return lines
}

func (p *Printer) section(heading string, lines []string) {
	if len(lines) > 0 {
		p.Line(Bold, heading)
		p.list(Plain, "  ", lines)
		p.Blank()
	}
}

// IgnoredErrors says which ignores keep a repair from some errors, and how to override them.
func (p *Printer) IgnoredErrors(ignored []config.Ignored) {
	var ignores []*config.Ignore
	counts := map[*config.Ignore]int{}
	for _, f := range ignored {
		if f.Severity != doctor.Error {
			continue
		}
		if counts[f.By]++; counts[f.By] == 1 {
			ignores = append(ignores, f.By)
		}
	}
	for _, ignore := range ignores {
		p.Linef(Yellow, "An ignore leaves %s of %s as it is (%s: %s).",
			words.Count(counts[ignore], "error"), ignore.Check, ignore.Place, ignore.Reason)
	}
	if ignores != nil {
		p.Line(Yellow, "To override the ignores, add --no-ignores.")
	}
}
