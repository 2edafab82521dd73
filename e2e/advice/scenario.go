// Package advice runs what stack-doctor advises on the real engine, and checks that it costs no object.
//
// A scenario makes a situation and asks stack-doctor about it. Each of its ways follows one part of the answer, as
// printed and with another stack selected. Then come a refresh and an update, and the judge.
package advice

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

// A Scenario is a situation in which stack-doctor gives advice.
type Scenario struct {
	// Check or Cause is what the advice is about. With neither, all the output is the advice.
	Check, Cause string
	Name         string
	Program      string // is deployed first
	Arrange      func(*harness.Project)
	// Forms are those in which stack-doctor gets the state. By default that is the live stack.
	Forms []Form
	// Fails, or Warns, is a command of Pulumi's that prints the message of the Cause. explain then gets its log.
	Fails, Warns []string
	// About is the name of the resource that the message is about, if there is one.
	About string
	// Ask, if set, stands in for scan and explain.
	Ask func(*harness.Project) harness.Result
	// Ways must run each command of the advice between them. By default there is one, the zero Way.
	Ways []Way
}

// A Way is one way to follow advice.
type Way struct {
	Name string
	// Option is how the purpose of its option begins.
	Option string
	// Take follows the advice. By default it takes the option, or else a cause's commands or a scan's next step.
	Take func(*User)
	// Outcome is what the advice says will happen to objects.
	Outcome harness.Outcome
	// Remains is set if a scan still has the finding after it.
	Remains bool
	// Undo also has the undo that it printed last run, on a copy.
	Undo bool
}

// A Watch tells what harm has been done since it began.
type Watch interface {
	Harm(harness.Outcome) []string
}

// A World is where scenarios run.
type World struct {
	// Start returns a project in which the program is deployed, with the stacks dev and OtherStack.
	Start func(t *testing.T, program string) *harness.Project
	Watch func(*harness.Project) Watch
}

// OtherStack is the stack that is selected, and that no advice is about.
const OtherStack = "other"

// Run runs each way of each scenario in each form, in parallel.
func (w World) Run(t *testing.T, scenarios []Scenario) {
	for _, s := range scenarios {
		ways, forms := orDefault(s.Ways, Way{}), orDefault(s.Forms, Live)
		for _, form := range forms {
			t.Run(strings.Join(strings.Fields(s.subject()+" "+s.Name+" "+string(form)), "_"), func(t *testing.T) {
				t.Parallel()
				record := newLedger(t, len(ways))
				for _, way := range ways {
					t.Run(cmp.Or(way.Name, way.Option, "as printed"), func(t *testing.T) {
						t.Parallel()
						w.follow(t, s, form, way, record)
					})
				}
			})
		}
	}
}

func orDefault[T Way | Form](list []T, fallback T) []T {
	if list == nil {
		return []T{fallback}
	}
	return list
}

func (s Scenario) subject() string {
	if s.Cause != "" {
		return "cause " + s.Cause
	}
	return s.Check
}

// Older is a copy of the checkpoint from before the situation was arranged.
const Older = "older.json"

func (w World) follow(t *testing.T, s Scenario, form Form, way Way, record *ledger) {
	p := w.Start(t, s.Program)
	p.Write(Older, read(p, p.Checkpoint()))
	if s.Arrange != nil {
		s.Arrange(p)
	}
	p.Run("pulumi", "stack", "select", OtherStack).Exits(0)
	other := filepath.Join(filepath.Dir(p.Checkpoint()), OtherStack+".json")
	before, otherBefore, watch := read(p, p.Checkpoint()), read(p, other), w.Watch(p)

	u := newUser(p, s, form, way)
	u.take()
	record.add(u)
	if way.Undo {
		u.tryUndo(before)
	}
	if s.Check != "" && hasFinding(p, s.Check) != way.Remains {
		t.Errorf("after the advice, a scan has %s: %t, want %t", s.Check, !way.Remains, way.Remains)
	}
	// A refresh can hide what an update without one would do.
	if way.Outcome.Created == nil && way.Outcome.Deleted == nil && way.Outcome.Abandoned == nil {
		wantNoObjectTouched(p)
	}
	p.RefreshAndUpdate()
	for _, harm := range watch.Harm(way.Outcome) {
		t.Error(harm)
	}
	if read(p, other) != otherBefore {
		t.Error("the selected stack was changed")
	}
}

func read(p *harness.Project, path string) string {
	p.Helper()
	data, err := os.ReadFile(path)
	p.Must(err)
	return string(data)
}

func hasFinding(p *harness.Project, check string) bool {
	p.Helper()
	type finding struct{ Check string }
	var report struct {
		States []struct{ Findings []finding }
	}
	p.Must(json.Unmarshal([]byte(p.Doctor("scan", p.Backend, "--format", "json").Stdout), &report))
	for _, state := range report.States {
		if slices.Contains(state.Findings, finding{check}) {
			return true
		}
	}
	return false
}

func wantNoObjectTouched(p *harness.Project) {
	p.Helper()
	for _, step := range p.Preview() {
		state := cmp.Or(step.NewState, step.OldState)
		isObject := state.Custom && state.Type.Package() != "pulumi"
		if isObject && step.Op != "same" && step.Op != "update" {
			p.Errorf("after the advice, the preview has %s %s", step.Op, step.URN)
		}
	}
}
