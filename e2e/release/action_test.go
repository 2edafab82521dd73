package release

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []step }
}

type step struct {
	If, Shell, Run, Uses string
	Directory            string `yaml:"working-directory"`
	Env, With            map[string]string
}

func readYAML[T any](t *testing.T, path ...string) (document T) {
	t.Helper()
	data, err := os.ReadFile(harness.Repository(path...))
	if err == nil {
		err = yaml.Unmarshal(data, &document)
	}
	if err != nil {
		t.Fatal(err)
	}
	return document
}

// A runner runs the steps of action.yml as GitHub's does.
type runner struct {
	*harness.Project
	action
}

func (r runner) step(s step, given map[string]string) harness.Result {
	r.Helper()
	input := regexp.MustCompile(`\$\{\{ inputs\.([\w-]+) \}\}`)
	fill := func(text string) string {
		return input.ReplaceAllStringFunc(text, func(expression string) string {
			name := input.FindStringSubmatch(expression)[1]
			if value, isGiven := given[name]; isGiven {
				return value
			}
			return r.Inputs[name].Default
		})
	}
	if s.Shell != "bash" || strings.Contains(s.Run, "${{") {
		r.Fatalf("the step needs another shell, or has an input in its script: %+v", s)
	}
	line := []string{"-C", filepath.Join(r.Dir, fill(s.Directory)), "GITHUB_ACTION_PATH=" + harness.Repository()}
	for _, name := range []string{"GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"} {
		r.Write(name, "")
		line = append(line, name+"="+filepath.Join(r.Dir, name))
	}
	for name, value := range s.Env {
		line = append(line, name+"="+fill(value))
	}
	return r.Run(append(line, "RUNNER_TEMP="+r.Backend, "bash", "-eo", "pipefail", "-c", s.Run)...)
}

func TestTheAction(t *testing.T) {
	const program = `
role: {type: "aws:iam/role:Role", properties: {target: role}}
logs: {type: "aws:s3/bucket:Bucket", properties: {target: logs}}`
	bin := t.TempDir()
	r := runner{harness.NewQuick(t, nil, bin), readYAML[action](t, "action.yml")}
	r.Deploy(program)
	install, gate := r.Runs.Steps[0], r.Runs.Steps[1]

	own := r.Env
	r.Env = os.Environ() // with Go's caches
	r.step(install, nil).Exits(0)
	r.Env = own
	installed := filepath.Join(strings.TrimSpace(r.Read("GITHUB_PATH")), "stack-doctor")
	r.Must(os.Rename(installed, filepath.Join(bin, "stack-doctor")))

	judge := func(inputs map[string]string, code int, summary string) {
		t.Helper()
		r.step(gate, inputs).Exits(code)
		outputs := strings.Fields(r.Read("GITHUB_OUTPUT"))
		report, err := os.ReadFile(strings.TrimPrefix(outputs[1], "report="))
		written := r.Read("GITHUB_STEP_SUMMARY")
		if err != nil || string(report) != written || !strings.Contains(written, summary) ||
			outputs[0] != "exit-code="+string(rune('0'+code)) {
			t.Errorf("with %v the outputs are %q (%v), and the summary:\n%s", inputs, outputs, err, written)
		}
	}
	r.Program(strings.Replace(program, "target: role", "target: other", 1))
	judge(map[string]string{"stack": "dev"}, 0, "passes the gate")
	r.Write("a folder/-a run.log", r.Pulumi("preview").Stdout)
	fromFile := map[string]string{"preview": "-a run.log", "working-directory": "a folder", "fail-on": "damage,\nany"}
	judge(fromFile, 1, "--fail-on damage --fail-on any")
	r.Program(strings.Replace(program, "target: logs", "target: other", 1))
	judge(map[string]string{"stack": "dev"}, 1, "**holds data**")
	judge(map[string]string{"stack": "$(touch ran)"}, 2, "could not run")
	r.Run("test", "-e", "ran").Exits(1)
}

func TestTheWorkflowsUseTheAction(t *testing.T) {
	type workflow struct {
		Permissions map[string]string
		Jobs        map[string]struct{ Steps []step }
	}
	inputs := readYAML[action](t, "action.yml").Inputs
	for _, name := range []string{"github-actions.yml", "github-actions-gate.yml"} {
		w := readYAML[workflow](t, "docs", name)
		steps := slices.Collect(maps.Values(w.Jobs))[0].Steps
		use := slices.IndexFunc(steps, func(s step) bool { return strings.HasPrefix(s.Uses, "stack-doctor/") })
		if use < 0 || w.Permissions["actions"] != "read" {
			t.Fatalf("%s does not use the action, or lacks actions: read", name)
		}
		for input := range steps[use].With {
			if _, exists := inputs[input]; !exists {
				t.Errorf("%s gives the action %s, which it does not take", name, input)
			}
		}
	}
}
