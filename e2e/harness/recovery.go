package harness

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Step is one of recover's.
type Step struct {
	Kind, URN, Message string
	Commands           []string
}

// A Recovery is what recover has printed.
type Recovery struct {
	// Result has the text.
	Result
	Steps []Step
	p     *Project
}

// Recover runs recover on the stack dev, unless the arguments name another. It checks that this changes no file, and
// that the text and the JSON have the same commands.
func (p *Project) Recover(args ...string) Recovery {
	p.Helper()
	if !slices.Contains(args, "--stack") {
		args = append(args, "--stack", "dev")
	}
	args = slices.Insert(args, 0, "recover")
	before := p.files()
	r := Recovery{Result: p.Doctor(args...), p: p}
	p.Log(r.Result)
	var report struct{ Steps []Step }
	p.Must(json.Unmarshal([]byte(p.Doctor(append(args, "--format", "json")...).Exits(r.Code).Stdout), &report))
	r.Steps = report.Steps
	r.Exits(min(len(r.Steps), 1))
	var commands []string
	for _, step := range r.Steps {
		commands = append(commands, step.Commands...)
	}
	if printed := r.Lines().Commands(); !slices.Equal(printed, commands) {
		p.Fatalf("the text has the commands %q, and the JSON %q", printed, commands)
	}
	if !maps.Equal(before, p.files()) {
		p.Fatal("recover has changed a file")
	}
	return r
}

func (p *Project) files() map[string]string {
	p.Helper()
	files := map[string]string{}
	for _, dir := range []string{p.Dir, p.Backend} {
		p.Must(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			data, err := os.ReadFile(path)
			files[path] = string(data)
			return err
		}))
	}
	return files
}

// Has checks the kinds of the steps, which are given with spaces between them.
func (r Recovery) Has(kinds string) Recovery {
	r.p.Helper()
	var got []string
	for _, step := range r.Steps {
		got = append(got, step.Kind)
	}
	if strings.Join(got, " ") != kinds {
		r.p.Fatalf("the steps are %q, want %s", got, kinds)
	}
	return r
}

// Take pastes the commands of all steps in order, each of which must succeed.
func (r Recovery) Take() {
	r.p.Helper()
	r.p.TakeSteps(r.Steps...)
}

// TakeSteps is Take for some steps.
func (p *Project) TakeSteps(steps ...Step) {
	p.Helper()
	for _, step := range steps {
		for _, line := range step.Commands {
			p.Log(p.Paste(line).Exits(0))
		}
	}
}

// Quoted returns the commands that the step's message has between backticks.
func (s Step) Quoted() (commands []string) {
	for _, match := range quotation.FindAllStringSubmatch(s.Message, -1) {
		commands = append(commands, match[1])
	}
	return commands
}
