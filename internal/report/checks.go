package report

import (
	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// Checks lists the checks.
func (p *Printer) Checks(checks []doctor.Check) {
	rows := [][]string{{"CHECK", "UP TO", "FINDS"}}
	for _, check := range checks {
		rows = append(rows, []string{check.ID, check.Severity.String(), check.Summary})
	}
	p.table(rows)
	p.Blank()
	p.Line(Plain, "To read about one: "+suggest.Doctor("checks", checks[0].ID).String())
}

// Check explains one check.
func (p *Printer) Check(check doctor.Check) {
	p.Linef(Bold, "%s (%s): %s", check.ID, check.Severity, check.Summary)
	section := func(title, text string) {
		p.Blank()
		p.Line(Bold, title)
		p.Paragraph("  ", text)
	}
	section("What it means", check.Meaning)
	section("What Pulumi will do", check.Effect)
	section("What to do", check.Advice)
}
