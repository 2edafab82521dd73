package advice

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

func (s Scenario) command() []string { return slices.Concat(s.Fails, s.Warns) }

// logForms are the forms in which Pulumi prints the log that explain gets in each Form.
var logForms = map[Form]preview.Form{
	Live: preview.Progress, Export: preview.Events, NoState: preview.Events,
	DiffAlone: preview.Diff, DiffAndState: preview.Diff,
	ProgressAlone: preview.Progress, ProgressAndState: preview.Progress,
}

func (f Form) hasState() bool { return f != NoState && f != DiffAlone && f != ProgressAlone }

// askAboutLog runs the scenario's command, and gives explain all that it printed.
func askAboutLog(p *harness.Project, s Scenario, form Form) harness.Result {
	p.Write("run.log", p.Printed(logForms[form], s.command()...))
	p.Log(p.Read("run.log"))
	args := []string{"explain", "run.log"}
	switch {
	case form == Live:
		args = append(args, "--stack", "dev")
	case form.hasState():
		p.Pulumi("stack", "export", "--file", "state.json")
		args = append(args, "--state", "state.json")
	}
	return p.Doctor(args...)
}

// Blanks returns the placeholders for a resource that an answer without the state may have, with their values.
// With the state there must be none.
func (u *User) Blanks(name string) []string {
	u.Helper()
	if u.form.hasState() {
		return nil
	}
	entry := u.Stored(u.Checkpoint()).Find(name) // of several that is the old one
	return []string{"URN", string(entry.URN), "ITS-ID", string(entry.ID)}
}

// WantEachFormKnown has Pulumi print each scenario's message in each form. With the state, explain must find the same
// cause in all, in the same resource, and exit as the run or the bare message demands.
func (w World) WantEachFormKnown(t *testing.T, scenarios []Scenario) {
	for _, s := range scenarios {
		if s.About == "" {
			continue
		}
		t.Run(strings.Join(strings.Fields(s.Cause+" "+s.Name), "_"), func(t *testing.T) {
			t.Parallel()
			arranged := w.Start(t, s.Program)
			s.Arrange(arranged)
			for _, form := range []preview.Form{preview.Events, preview.Diff, preview.Table} {
				p := arranged.ForkWithEnvironment(t)
				p.Write("run.log", p.Printed(form, s.command()...))
				wantKnown(p, s, form)
			}
		})
	}
}

func wantKnown(p *harness.Project, s Scenario, form preview.Form) {
	answer := p.Doctor("explain", "run.log", "--state", p.Checkpoint(), "--format", "json")
	var report struct {
		Outcome string
		Causes  []harness.Cause
	}
	_ = json.Unmarshal([]byte(answer.Stdout), &report) // without a report there is no cause
	isWanted := func(c harness.Cause) bool { return c.Kind == s.Cause && strings.HasSuffix(c.URN, "::"+s.About) }
	wantedCode := 0
	if s.Fails != nil {
		wantedCode = map[string]int{"failed": 2, "recognised": 1}[report.Outcome]
	}
	if !slices.ContainsFunc(report.Causes, isWanted) || answer.Code != wantedCode {
		p.Errorf("as %s, want %s in %s and exit %d from\n%s\n%s",
			form, s.Cause, s.About, wantedCode, p.Read("run.log"), answer)
	}
}
