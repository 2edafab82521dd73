package harness

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

// Printed runs pulumi, which may fail, and returns all that it prints in a form, as one log.
func (p *Project) Printed(form preview.Form, args ...string) string {
	p.Helper()
	line := slices.Concat([]string{"pulumi"}, args, []string{"--stack", "dev"})
	switch form {
	case preview.Table:
		return p.inTerminal(line...)
	case preview.Diff:
		line = append(line, "--diff", "--color", "always")
	case preview.Digest, preview.Events:
		line = append(line, "--json")
	case preview.Progress, preview.Bare:
	}
	return p.Run(slices.Concat([]string{"sh", "-c", `"$@" --non-interactive 2>&1`, "sh"}, line)...).Stdout
}

// inTerminal returns what a command writes to a terminal, with every redrawing.
func (p *Project) inTerminal(line ...string) string {
	p.Helper()
	cmd := p.Command(slices.Insert(line, 0, "TERM=screen")...) // under xterm, pulumi waits to be told the colours
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 60, Cols: 200})
	p.Must(err)
	defer func() { _ = terminal.Close() }()
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	var screen bytes.Buffer
	_, _ = io.Copy(&screen, terminal) // it ends with an error when the command does
	_ = cmd.Wait()                    // the caller judges the output
	return screen.String()
}

// WantEachFormRead runs a command once for each form of its output, on a fork of the project. With the state, each must
// give the steps that the JSON gives, with the same URNs. Those are wanted as "action name", with "gone" for what a
// refresh misses, and "blocked" or "failed" for the run.
func (p *Project) WantEachFormRead(name, command string, want ...string) {
	p.Helper()
	state, err := snapshot.Parse([]byte(p.Export()))
	p.Must(err)
	var fromJSON *preview.Preview
	for _, form := range []preview.Form{preview.Digest, preview.Diff, preview.Progress, preview.Table} {
		p.T.Run(name+" as "+string(form), func(t *testing.T) {
			output := p.Fork(t).Printed(form, strings.Fields(command)...)
			run := readRun(t, output, state)
			if got := outline(run); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
				t.Fatalf("read %q, want %q, from\n%s", got, want, output)
			}
			if form == preview.Digest {
				fromJSON = run
			} else if fromJSON != nil {
				compareRuns(t, run, fromJSON, form)
			}
		})
	}
}

func readRun(t *testing.T, output string, state *snapshot.Snapshot) *preview.Preview {
	t.Helper()
	log, err := preview.Parse([]byte(output))
	if err != nil {
		t.Fatalf("%v, in\n%s", err, output)
	}
	run, err := log.For(state)
	if err != nil {
		t.Fatalf("%v, in\n%s", err, output)
	}
	return run
}

func outline(run *preview.Preview) []string {
	var lines []string
	for _, step := range slices.Concat(run.Steps, run.Leftovers) {
		switch {
		case !step.Refreshed:
			lines = append(lines, string(step.Action)+" "+step.URN.Name())
		case step.Destructive():
			lines = append(lines, "gone "+step.URN.Name())
		}
	}
	if run.Blocked {
		lines = append(lines, "blocked")
	}
	if run.Failure != nil {
		lines = append(lines, "failed")
	}
	return slices.Sorted(slices.Values(lines))
}

func compareRuns(t *testing.T, text, json *preview.Preview, form preview.Form) {
	t.Helper()
	if text.Form != form && len(text.Steps) > 0 || text.Stack != "dev" || text.Command == preview.UnknownCommand {
		t.Errorf("read the form %q of the command %q on the stack %q", text.Form, text.Command, text.Stack)
	}
	if text.Failure == nil && !text.Blocked && !CountAlike(text.Summary, json.Summary) {
		t.Errorf("read the summary %v, and the JSON has %v", text.Summary, json.Summary)
	}
	for _, want := range json.Steps {
		compareSteps(t, text.Step(want.URN), want, form)
	}
}

func compareSteps(t *testing.T, got, want *preview.Step, form preview.Form) {
	t.Helper()
	switch {
	case got == nil && (form != preview.Progress || want.Action != preview.Create): // those show no parent
		t.Errorf("the text has no step for %s", want.URN)
	case got == nil:
	case got.Protected != want.Protected && want.Destructive():
		t.Errorf("%s: read protected as %v", want.URN, got.Protected)
	case form == preview.Progress && got.Order != want.Order:
		t.Errorf("%s: read the order %v, and the JSON has %v", want.URN, got.Order, want.Order)
	case !want.Withheld && !hasKeys(got, want):
		t.Errorf("%s: read the changes %v, and the JSON has the reasons %v", want.URN, got.Diffs, want.Reasons)
	}
}

// hasKeys reports whether a step of text shows a change of each input that the JSON gives as a reason.
func hasKeys(text, json *preview.Step) bool {
	shown := map[string]bool{}
	for _, path := range text.Diffs {
		shown[path[0].Key] = true
	}
	for _, path := range json.Reasons {
		if key := path[0].Key; !shown[key] && (json.Old.Inputs.Get(key).Exists() || json.New.Inputs.Get(key).Exists()) {
			return false
		}
	}
	return true
}

// CountAlike reports whether two summaries exist, and count the same replacements and deletions.
func CountAlike(a, b *preview.Summary) bool {
	return a != nil && b != nil && a.Replaced == b.Replaced && a.Deleted == b.Deleted
}
