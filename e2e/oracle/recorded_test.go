package oracle

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag/colors"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A recordedRun is a run of the engine that Pulumi's own tests have recorded, in each form that they keep.
type recordedRun struct {
	name   string // its folder
	events []byte
	// The texts have colour codes, and standard error comes after standard output. They were printed with
	// --show-sames, --show-replacement-steps and --show-reads; the last two also with --urns.
	diff, progress, urnDiff, urnProgress []byte
	// state is the state before the run, or nil if the events show no old entry. It is made from those entries,
	// so it has no dependencies, and its default providers have no settings.
	state *snapshot.Snapshot
}

// recordedRuns reads the runs from Pulumi's module, which this test is built with.
func recordedRuns(t testing.TB) []recordedRun {
	t.Helper()
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/pulumi/pulumi/pkg/v3").Output()
	if err != nil {
		t.Fatal(err)
	}
	top := os.DirFS(filepath.Join(strings.TrimSpace(string(module)), "engine/lifecycletest/testdata/output"))
	var runs []recordedRun
	err = fs.WalkDir(top, ".", func(path string, _ fs.DirEntry, err error) error {
		if folder, isRun := strings.CutSuffix(path, "/eventstream.json"); isRun {
			runs = append(runs, readRecordedRun(t, top, folder))
		}
		return err
	})
	if err != nil || len(runs) < 1000 {
		t.Fatalf("found %d recorded runs: %v", len(runs), err)
	}
	return runs
}

func readRecordedRun(t testing.TB, top fs.FS, folder string) recordedRun {
	read := func(name string) []byte {
		data, err := fs.ReadFile(top, folder+"/"+name)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	text := func(form string) []byte {
		return []byte(colors.Always.Colorize(string(read(form+".stdout.txt")) + string(read(form+".stderr.txt"))))
	}
	run := recordedRun{
		name: folder, events: read("eventstream.json"),
		diff: text("diff"), progress: text("progress"), urnDiff: text("urns-diff"), urnProgress: text("urns-progress"),
	}
	run.state = stateBefore(t, run.steps(t))
	return run
}

// steps returns the steps that the run begins, as Pulumi's own types read them.
func (r recordedRun) steps(t testing.TB) []apitype.StepEventMetadata {
	var steps []apitype.StepEventMetadata
	for _, event := range r.decoded(t) {
		if event.ResourcePreEvent != nil {
			steps = append(steps, event.ResourcePreEvent.Metadata)
		}
	}
	return steps
}

func (r recordedRun) decoded(t testing.TB) []apitype.EngineEvent {
	var events []apitype.EngineEvent
	for line := range strings.Lines(string(r.events)) {
		var event apitype.EngineEvent
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			t.Fatalf("%s: %v", r.name, err)
		}
		events = append(events, event)
	}
	return events
}

// stateBefore makes a state of the first old entry that the steps show of each object.
func stateBefore(t testing.TB, steps []apitype.StepEventMetadata) *snapshot.Snapshot {
	var entries []apitype.ResourceV3
	listed := map[string]bool{}
	for _, step := range steps {
		if old := step.Old; old != nil && !listed[old.URN+"::"+old.ID] {
			listed[old.URN+"::"+old.ID] = true
			// No provider writes a string there, and it reads as damage.
			if _, isText := old.Inputs[snapshot.Defaults].(string); isText {
				delete(old.Inputs, snapshot.Defaults)
			}
			entries = append(entries, apitype.ResourceV3{
				URN: resource.URN(old.URN), Type: resource.URN(old.URN).Type(), Custom: old.Custom,
				ID:     resource.ID(old.ID),
				Parent: resource.URN(old.Parent), Provider: old.Provider, Inputs: old.Inputs, Outputs: old.Outputs,
				Protect: old.Protect, Taint: old.Taint, External: old.External, RetainOnDelete: old.RetainOnDelete,
				InitErrors: old.InitErrors,
				Delete:     old.Delete && !strings.HasPrefix(string(step.Op), "create") && step.Op != apitype.OpReplace,
			})
		}
	}
	if entries == nil {
		return nil
	}
	for _, entry := range entries { // events leave out the default providers
		if urn, id, ok := snapshot.SplitReference(entry.Provider); ok && !listed[entry.Provider] {
			listed[entry.Provider] = true
			provider := resource.URN(urn)
			entries = append(entries,
				apitype.ResourceV3{URN: provider, Type: provider.Type(), Custom: true, ID: resource.ID(id)})
		}
	}
	return sortedState(t, entries)
}

func sortedState(t testing.TB, entries []apitype.ResourceV3) *snapshot.Snapshot {
	deployment, err := json.Marshal(apitype.DeploymentV3{Resources: entries})
	if err != nil {
		t.Fatal(err)
	}
	state, err := snapshot.Parse([]byte(`{"version":3,"deployment":` + string(deployment) + "}"))
	if err == nil {
		state, err = state.Apply([]snapshot.Edit{snapshot.Sort()})
	}
	if err != nil {
		t.Fatal(err)
	}
	return state
}
