package report

import (
	"cmp"
	"io"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
)

// ScanSARIF writes a scan for code scanning services.
func ScanSARIF(out io.Writer, scan Scan, version string) error {
	run := newSARIFRun(version)
	for _, check := range doctor.Checks() {
		rule := sarifRule{
			ID:    check.ID,
			Short: sarifText{check.Summary},
			Full:  sarifText{check.Meaning},
			Help:  sarifText{check.Effect + " " + check.Advice},
		}
		rule.Defaults.Level = check.Severity.String()
		run.addRule(rule)
	}
	for _, r := range scan.Results {
		if r.Status() == fleet.Unreadable {
			run.fail(r.Name + ": " + r.Err.Error())
		}
		if sum := fleet.Summarise(r); sum.Omitted > 0 {
			run.notify("warning", r.Name+": "+Counts(sum))
		}
		uri := sarifURI(cmp.Or(r.Path, r.Stack, "stdin"))
		for _, f := range r.Findings {
			message := f.Message
			if f.URN != "" {
				message = f.URN + ": " + message
			}
			run.add(sarifFinding{
				rule: f.Check, level: f.Severity.String(), message: message, uri: uri, line: f.Line, column: f.Column,
				identity: []string{r.Project, r.StackName, f.Check, f.URN, fleet.StablePath(f)},
			})
		}
	}
	return run.writeTo(out)
}
