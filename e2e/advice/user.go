package advice

import (
	"regexp"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

// A Form is how stack-doctor gets a state.
type Form string

// The forms.
const (
	Live       Form = "live"
	Export     Form = "export"
	Checkpoint Form = "checkpoint"

	// These are for explain.
	NoState          Form = "preview-alone"
	DiffAlone        Form = "diff-alone"
	DiffAndState     Form = "diff-and-state"
	ProgressAlone    Form = "progress-alone"
	ProgressAndState Form = "progress-and-state"
)

// A User has asked stack-doctor, and follows the answer.
type User struct {
	*harness.Project
	// Answer is all that was printed, and Advice the part about the scenario's check or cause.
	Answer harness.Result
	Advice harness.Lines

	scenario Scenario
	form     Form
	way      Way
	pasted   []string // as printed, with their placeholders
	results  []harness.Result
}

func newUser(p *harness.Project, s Scenario, form Form, way Way) *User {
	u := &User{Project: p, scenario: s, form: form, way: way}
	switch {
	case s.Ask != nil:
		u.Answer = s.Ask(p)
	case s.command() != nil:
		u.Answer = askAboutLog(p, s, form)
	default:
		u.Answer = ask(p, s, form)
	}
	p.Log(u.Answer)
	if u.Advice = u.Answer.Lines(); s.subject() != "" {
		u.Advice = about(u.Advice, s.Check+s.Cause)
	}
	if u.Advice == nil {
		p.Fatalf("nothing is said of %s", s.subject())
	}
	return u
}

func ask(p *harness.Project, s Scenario, form Form) harness.Result {
	file := p.Checkpoint()
	if form == Export || form == DiffAndState || form == ProgressAndState {
		file = "state.json"
		p.Pulumi("stack", "export", "--file", file)
	}
	switch {
	case s.Cause == "" && form == Live:
		return p.Doctor("scan", "--stack", "dev")
	case s.Cause == "":
		return p.Doctor("scan", file)
	case form == Live:
		return p.Doctor("explain", "--stack", "dev")
	}
	planned, flags := "planned.json", []string{"preview", "--json"}
	switch form {
	case DiffAlone, DiffAndState:
		planned, flags = "planned.txt", []string{"preview", "--diff"}
	case ProgressAlone, ProgressAndState:
		planned, flags = "planned.txt", []string{"preview"}
	default:
	}
	p.Write(planned, p.TryPulumi(flags...).Stdout) // it fails on a protected resource
	if !form.hasState() {
		return p.Doctor("explain", planned)
	}
	return p.Doctor("explain", planned, "--state", file)
}

// AskVerbosely is a Scenario's Ask for a check whose findings are notes.
func AskVerbosely(p *harness.Project) harness.Result {
	return p.Doctor("scan", "--stack", "dev", "--verbose")
}

var heading = regexp.MustCompile(`^(?:error|warning|note|\d+\.) ([a-z-]+): `)

// about returns the paragraphs whose heading names a check or a cause.
func about(lines harness.Lines, subject string) (found harness.Lines) {
	inside := false
	for _, line := range lines {
		if match := heading.FindStringSubmatch(line); match != nil {
			inside = match[1] == subject
		}
		if inside {
			found = append(found, line)
		}
		inside = inside && line != ""
	}
	return found
}

func (u *User) take() {
	switch {
	case u.way.Take != nil:
		u.way.Take(u)
	case u.way.Option != "":
		u.Option()
	case u.scenario.Check != "":
		u.Next()
	default:
		u.Steps()
	}
}

// Follow pursues printed lines to their end. fill has placeholders and their values, beside OLDER.json.
func (u *User) Follow(lines []string, fill ...string) []harness.Result {
	u.Helper()
	if len(lines) == 0 {
		u.Fatal("the advice has no such command")
	}
	u.pasted = append(u.pasted, lines...)
	results := u.FillAndPursue(lines, append([]string{"OLDER.json", Older}, fill...)...)
	u.results = append(u.results, results...)
	return results
}

// Once pastes one printed line, and leaves what comes of it to the caller.
func (u *User) Once(line string) harness.Result {
	u.Helper()
	result := u.Paste(u.Fill(line, "OLDER.json", Older))
	u.Log(result)
	u.pasted, u.results = append(u.pasted, line), append(u.results, result)
	return result
}

// Option follows the way's option.
func (u *User) Option(fill ...string) []harness.Result {
	u.Helper()
	return u.Follow(u.Advice.Option(u.way.Option), fill...)
}

// Next follows the step with which a scan ends.
func (u *User) Next() []harness.Result {
	u.Helper()
	return u.Follow(u.Answer.Lines().After("Next, "))
}

// Steps follows the advice's commands in turn, except for options.
func (u *User) Steps(fill ...string) []harness.Result {
	u.Helper()
	return u.Follow(u.Advice.Steps(), fill...)
}

// Prose follows the first command that the advice quotes and that begins in the given way.
func (u *User) Prose(start string, fill ...string) []harness.Result {
	u.Helper()
	return u.Follow([]string{u.Quoted(start)}, fill...)
}

// Quoted returns the first command that the advice quotes and that begins in the given way.
func (u *User) Quoted(start string) string {
	u.Helper()
	quoted := instructions(u.Advice).Quoted()
	i := slices.IndexFunc(quoted, func(command string) bool { return strings.HasPrefix(command, start) })
	if i < 0 {
		u.Fatalf("the advice quotes %q, and no %q", quoted, start)
	}
	return quoted[i]
}

var label = regexp.MustCompile(`^(Effect|Repair|To do|Option|Why|Way out):`)

// instructions returns the prose that says what to do, as against what would happen.
func instructions(lines harness.Lines) (found harness.Lines) {
	inside := false
	for _, line := range lines {
		if match := label.FindStringSubmatch(line); match != nil {
			inside = match[1] == "To do" || match[1] == "Way out"
		}
		if inside = inside && line != ""; inside {
			found = append(found, line)
		}
	}
	return found
}

// Says checks that the advice has a text, wherever lines break. A way that declares an outcome shows with it that the
// user was told.
func (u *User) Says(text string) {
	u.Helper()
	if !strings.Contains(strings.Join(u.Advice, " "), text) {
		u.Fatalf("the advice does not say %q", text)
	}
}

// Edit replaces texts in the program, each of which must be there.
func (u *User) Edit(pairs ...string) {
	u.Helper()
	Edit(u.Project, pairs...)
}

// Edit replaces texts in the program, each of which must be there.
func Edit(p *harness.Project, pairs ...string) {
	p.Helper()
	program := p.Read("Pulumi.yaml")
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(program, pair[0]) {
			p.Fatalf("the program has no %q", pair[0])
		}
	}
	p.Write("Pulumi.yaml", strings.NewReplacer(pairs...).Replace(program))
}

// tryUndo checks, on a copy, that the last undo that was printed brings back the checkpoint from before the advice.
func (u *User) tryUndo(before string) {
	u.Helper()
	undo := u.results[len(u.results)-1].Lines().Undo()
	if undo == nil {
		u.Fatal("the last command printed no undo")
	}
	p := u.Fork(u.T)
	p.Run("pulumi", "stack", "select", OtherStack).Exits(0)
	for _, line := range undo {
		p.Paste(line).Exits(0)
	}
	p.Write("before.json", before)
	p.Doctor("diff", "before.json", p.Checkpoint()).Exits(0)
}
