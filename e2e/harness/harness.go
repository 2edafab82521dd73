// Package harness runs stack-doctor and the real Pulumi CLI on throwaway stacks in a file backend.
package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pulumi/pulumi/pkg/v3/display"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// Repository returns a path in the checkout.
func Repository(path ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", ".."}, path...)...)
}

// Tool returns the path of a program that the Makefile gets. A missing one fails the test.
func Tool(t testing.TB, path string) string {
	t.Helper()
	tool := Repository(".tools", path)
	if _, err := os.Stat(tool); err != nil {
		t.Fatalf("%v; run these tests through make, which gets what they need", err)
	}
	return tool
}

// A Project is a Pulumi YAML project named shop, with a backend and a cloud of its own, and a stack dev.
type Project struct {
	*testing.T
	Dir, Backend string
	// Env overrides the environment; later entries win.
	Env []string
	// Stack is the one that the methods have pulumi work on. If it is empty, that is the selected one.
	Stack string

	path, variables []string // for a fork to have too
}

// testPackages are those that the test provider serves, going by the name that it is run under.
var testPackages = []string{"aws", "azure", "github"}

// New returns a project with an empty stack. The directories in path come first on the PATH.
func New(t *testing.T, path ...string) *Project {
	t.Helper()
	p := newProject(t, path, nil)
	p.Program("")
	p.Pulumi("stack", "init", "dev")
	return p
}

func newProject(t *testing.T, path, variables []string) *Project {
	t.Helper()
	p := &Project{T: t, Dir: t.TempDir(), Backend: t.TempDir(), path: path, variables: variables}
	home, plugins := t.TempDir(), t.TempDir()
	for _, name := range testPackages {
		p.Must(os.Symlink(Tool(t, "bin/pulumi-resource-aws"), filepath.Join(plugins, "pulumi-resource-"+name)))
	}
	path = slices.Concat(path, []string{filepath.Dir(Tool(t, "bin/pulumi")), plugins, os.Getenv("PATH")})
	p.Env = []string{
		"PATH=" + strings.Join(path, string(os.PathListSeparator)), "HOME=" + home, "PULUMI_HOME=" + home,
		"PULUMI_BACKEND_URL=file://" + p.Backend, "PULUMI_CONFIG_PASSPHRASE=test",
		"TEST_CLOUD_LOG=" + filepath.Join(p.Dir, cloudLog), "PULUMI_SKIP_UPDATE_CHECK=true",
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true", "PULUMI_IGNORE_AMBIENT_PLUGINS=false",
		"GOGC=off", "GOMEMLIMIT=512MiB", // collecting garbage is a third of a short run of pulumi
	}
	p.Env = append(p.Env, variables...)
	return p
}

// Fork returns a copy of the project's files, backend and cloud, for another test. It has no stack selected, and its
// methods work on dev.
func (p *Project) Fork(t *testing.T) *Project {
	t.Helper()
	fork := newProject(t, p.path, p.variables)
	fork.Stack = "dev"
	fork.Must(errors.Join(os.CopyFS(fork.Dir, os.DirFS(p.Dir)), os.CopyFS(fork.Backend, os.DirFS(p.Backend))))
	return fork
}

// ForkWithEnvironment is Fork for a project whose test has added to Env, or has installed plugins.
func (p *Project) ForkWithEnvironment(t *testing.T) *Project {
	t.Helper()
	fork := p.Fork(t)
	home := slices.IndexFunc(p.Env, func(v string) bool { return strings.HasPrefix(v, "PULUMI_HOME=") })
	fork.Env = slices.Concat(fork.Env, p.Env[home:home+1], p.Env[len(fork.Env):])
	return fork
}

// Program sets the program's resources, given as YAML without indentation.
func (p *Project) Program(resources string) {
	p.Helper()
	p.Write("Pulumi.yaml", "name: shop\nruntime: yaml\nresources:\n  "+strings.ReplaceAll(resources, "\n", "\n  ")+"\n")
}

// Write writes a file in the project. One that starts with #! is executable.
func (p *Project) Write(name, text string) {
	p.Helper()
	path, mode := filepath.Join(p.Dir, name), os.FileMode(0o600)
	if strings.HasPrefix(text, "#!") {
		mode = 0o700
	}
	p.Must(os.MkdirAll(filepath.Dir(path), 0o700))
	p.Must(os.WriteFile(path, []byte(text), mode))
}

// Read reads a file in the project.
func (p *Project) Read(name string) string {
	p.Helper()
	data, err := os.ReadFile(filepath.Join(p.Dir, name))
	p.Must(err)
	return string(data)
}

// Must ends the test on an error.
func (p *Project) Must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// A Result is what a command did.
type Result struct {
	t              *testing.T
	Line           string
	Stdout, Stderr string
	Code           int
}

func (r Result) String() string {
	return fmt.Sprintf("%s\nexit %d\n%s%s", r.Line, r.Code, r.Stdout, r.Stderr)
}

// Exits checks the exit code.
func (r Result) Exits(code int) Result {
	r.t.Helper()
	if r.Code != code {
		r.t.Fatalf("want exit %d from %s", code, r)
	}
	return r
}

// Says checks that the output has each text, wherever lines break.
func (r Result) Says(texts ...string) Result {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(strings.Join(strings.Fields(r.Stdout+r.Stderr), " "), text) {
			r.t.Fatalf("want %q from %s", text, r)
		}
	}
	return r
}

// Command returns a command that is found on the project's PATH.
func (p *Project) Command(args ...string) *exec.Cmd {
	cmd := exec.Command("/usr/bin/env", args...)
	cmd.Dir, cmd.Env = p.Dir, p.Env
	return cmd
}

const patience = 3 * time.Minute

// Run runs a command in the project.
func (p *Project) Run(args ...string) Result {
	p.Helper()
	return p.run(p.Command(args...), strings.Join(args, " "))
}

func (p *Project) run(cmd *exec.Cmd, line string) Result {
	p.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	// A command that hangs is ended, with its plugins, so that the test can say which it was.
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, time.Second
	p.Must(cmd.Start())
	defer time.AfterFunc(patience, func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }).Stop()
	if err := cmd.Wait(); err != nil && !errors.Is(err, exec.ErrWaitDelay) && !errors.As(err, new(*exec.ExitError)) {
		p.Fatal(err)
	}
	return Result{p.T, line, stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Doctor runs stack-doctor.
func (p *Project) Doctor(args ...string) Result {
	p.Helper()
	return p.Run(append([]string{"stack-doctor"}, args...)...)
}

// Pulumi runs pulumi, which must succeed.
func (p *Project) Pulumi(args ...string) Result {
	p.Helper()
	return p.TryPulumi(args...).Exits(0)
}

// TryPulumi runs pulumi, which may fail.
func (p *Project) TryPulumi(args ...string) Result {
	p.Helper()
	return p.Run(p.pulumi(args...)...)
}

func (p *Project) pulumi(args ...string) []string {
	line := slices.Concat([]string{"pulumi"}, args, []string{"--non-interactive"})
	if p.Stack != "" {
		return slices.Insert(line, 0, "PULUMI_STACK="+p.Stack)
	}
	return line
}

// Follow runs a command line that stack-doctor printed, and answers yes.
func (p *Project) Follow(command string) {
	p.Helper()
	writesLive := strings.HasPrefix(command, "stack-doctor") && strings.Contains(command, "--stack")
	if writesLive || strings.HasPrefix(command, "pulumi up") {
		command += " --yes"
	}
	p.Run("sh", "-c", command).Exits(0)
}

// Deploy sets the program and runs an update.
func (p *Project) Deploy(resources string) {
	p.Helper()
	p.Program(resources)
	p.Pulumi("up", "--yes", "--skip-preview")
}

// Export returns the stack's state.
func (p *Project) Export() string {
	p.Helper()
	return p.Pulumi("stack", "export").Stdout
}

// A Deployment is a state that a test can damage.
type Deployment struct {
	apitype.DeploymentV3
	t *testing.T
}

// Find returns the last resource with a logical name.
func (d *Deployment) Find(name string) *apitype.ResourceV3 {
	d.t.Helper()
	for i, r := range slices.Backward(d.Resources) {
		if r.URN.Name() == name {
			return &d.Resources[i]
		}
	}
	d.t.Fatalf("the state has no resource %q", name)
	return nil
}

// Drop removes the resources with a logical name.
func (d *Deployment) Drop(name string) {
	d.Resources = slices.DeleteFunc(d.Resources, func(r apitype.ResourceV3) bool { return r.URN.Name() == name })
}

// Unlist removes an input from __defaults.
func (d *Deployment) Unlist(name, input string) {
	inputs := d.Find(name).Inputs
	if listed, ok := inputs["__defaults"].([]any); ok {
		inputs["__defaults"] = slices.DeleteFunc(listed, func(key any) bool { return key == input })
	}
}

// Lose removes an input, as a targeted update of a faulty CLI did.
func (d *Deployment) Lose(name, input string) {
	d.Unlist(name, input)
	delete(d.Find(name).Inputs, input)
}

// Edited returns the stack's state after a change, without importing it.
func (p *Project) Edited(change func(*Deployment)) string {
	p.Helper()
	var export apitype.UntypedDeployment
	p.Must(json.Unmarshal([]byte(p.Export()), &export))
	deployment := &Deployment{t: p.T}
	p.Must(json.Unmarshal(export.Deployment, &deployment.DeploymentV3))
	change(deployment)
	export.Deployment = statetest.Encode(deployment.DeploymentV3)
	return string(statetest.Encode(export))
}

// Damage changes the stack's state, even into one that Pulumi refuses.
func (p *Project) Damage(change func(*Deployment)) {
	p.Helper()
	p.Write("damaged.json", p.Edited(change))
	p.Pulumi("stack", "import", "--force", "--file", "damaged.json")
}

// Checkpoint returns the path of the stack's file in the backend.
func (p *Project) Checkpoint() string {
	return filepath.Join(p.Backend, ".pulumi", "stacks", "shop", "dev.json")
}

// Preview returns the preview's steps.
func (p *Project) Preview(flags ...string) []*display.PreviewStep {
	p.Helper()
	var digest display.PreviewDigest
	p.Must(json.Unmarshal([]byte(p.Pulumi(append([]string{"preview", "--json"}, flags...)...).Stdout), &digest))
	return digest.Steps
}

// Plan returns the preview's steps other than same, as "op name", sorted.
func (p *Project) Plan(flags ...string) []string {
	p.Helper()
	var steps []string
	for _, step := range p.Preview(flags...) {
		if step.Op != "same" && step.Op != "refresh" {
			steps = append(steps, string(step.Op)+" "+step.URN.Name())
		}
	}
	slices.Sort(steps)
	return steps
}

// WantPlan checks the preview's steps.
func (p *Project) WantPlan(want ...string) {
	p.Helper()
	if got := p.Plan(); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		p.Fatalf("the preview has %q, want %q", got, want)
	}
}

// WantNothingDestroyed checks that the preview at most updates resources.
func (p *Project) WantNothingDestroyed() {
	p.Helper()
	isNoUpdate := func(step string) bool { return !strings.HasPrefix(step, "update ") }
	if got := p.Plan(); slices.ContainsFunc(got, isNoUpdate) {
		p.Fatalf("the preview has %q, want only updates", got)
	}
}

// A Cause is one of explain's answers.
type Cause struct {
	Kind, URN, Verdict, Message, Advice string
	Affected, Commands                  []string
	Properties                          []struct{ Path, Old, New string }
}

func nameOf(urn string) string { return urn[strings.LastIndex(urn, "::")+2:] }

func (c Cause) String() string {
	text := c.Kind + " " + c.Verdict + " " + nameOf(c.URN)
	for _, name := range slices.Sorted(func(yield func(string) bool) {
		for _, urn := range c.Affected {
			yield(nameOf(urn))
		}
	}) {
		text += " > " + name
	}
	return text
}

// WantCauses runs explain on the stack. Each cause is wanted as "kind verdict name > affected > ...".
func (p *Project) WantCauses(want ...string) []Cause {
	p.Helper()
	return p.Doctor("explain", "--stack", "dev", "--format", "json").HasCauses(want...)
}

// HasCauses checks the JSON of explain, and returns the causes in the order wanted.
func (r Result) HasCauses(want ...string) []Cause {
	r.t.Helper()
	var report struct{ Causes []Cause }
	if err := json.Unmarshal([]byte(r.Exits(min(len(want), 1)).Stdout), &report); err != nil {
		r.t.Fatal(err)
	}
	var causes []Cause
	for _, text := range want {
		if i := slices.IndexFunc(report.Causes, func(c Cause) bool { return c.String() == text }); i >= 0 {
			causes = append(causes, report.Causes[i])
		}
	}
	if len(causes) != len(want) || len(report.Causes) != len(want) {
		r.t.Fatalf("the causes are %q, want %q\n%s", report.Causes, want, r.Stdout)
	}
	return causes
}
