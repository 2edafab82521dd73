package engine

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// The bridge keeps the name of reports only while __defaults lists it, and an import lists nothing.
const threeCreates = `
role: {type: "aws:iam/role:Role"}
east: {type: "pulumi:providers:aws", properties: {region: us-east-2}}
group: {type: "lab:index:Group"}
reports: {type: "aws:athena/database:Database", options: {parent: "${group}", provider: "${east}"}}
flour:
  type: aws:s3/bucket:Bucket
  properties: {note: {"fn::secret": hush}}
  options: {protect: true, dependsOn: ["${east}", "${group}"]}
sugar: {type: "aws:s3/bucket:Bucket", options: {dependsOn: ["${east}", "${group}"]}}`

// killedWithThreeCreates returns a stack whose update was killed when two of them had finished.
func killedWithThreeCreates(t *testing.T) *harness.Project {
	t.Helper()
	p := deployedQuickly(t, `role: {type: "aws:iam/role:Role"}`)
	p.Program(threeCreates)
	p.KillUpdate("create hangs-after reports", "create hangs-after flour", "create hangs sugar")
	return p
}

// adoptWhatExists takes the steps, and skips each import whose object the step's own look-up does not find.
func adoptWhatExists(p *harness.Project, steps []harness.Step) {
	p.Helper()
	watch := p.Watch()
	for _, step := range steps {
		if step.Kind != "pending-create" || p.Paste(step.Commands[0]+" --preview-only").Code == 0 {
			p.TakeSteps(step)
		}
	}
	p.WantPlan("create sugar")
	p.Pulumi("up", "--yes", "--skip-preview")
	watch.Judge(harness.Outcome{Created: []string{"sugar"}})
	p.Recover().Has("").Says("nothing to recover from")
}

func TestAKilledUpdate(t *testing.T) {
	p := killedWithThreeCreates(t)
	next := p.Doctor("scan", "--stack", "dev").Says("lock-stale", "has ended").Lines().After("Next, ")
	p.Paste(next[0]).Exits(1).Says("5 steps")
	p.Doctor("history", "--stack", "dev").Exits(0).Says("not finished").Says("checkpoint: ", "update succeeded")

	r := p.Recover().Has("unlock pending-create pending-create pending-create clear-pending")
	r.Says("its update was killed", `in the region "us-east-2"`, "--parent parent=urn:", p.Object("reports").ID)
	adoptWhatExists(p, r.Steps)
	state := p.Export()
	if !p.Stored(p.Checkpoint()).Find("flour").Protect || strings.Contains(state, `"note": "hush"`) {
		t.Errorf("the adopted bucket is not protected, or its secret is readable:\n%s", state)
	}
}

func TestAKilledUpdateWhoseLastWriteWasCutShort(t *testing.T) {
	p := killedWithThreeCreates(t)
	whole := readFile(p, p.Checkpoint())
	settle := strings.Repeat("pending-create ", 3) + "clear-pending"
	t.Run("the previous write has the records", func(t *testing.T) {
		t.Parallel()
		p := p.Fork(t)
		writeFile(p, p.Checkpoint()+".bak", whole)
		writeFile(p, p.Checkpoint(), whole[:len(whole)/2])
		writeFile(p, p.Checkpoint()+".attrs", "")
		r := p.Recover(p.Backend).Has("delete-attrs unlock prepare-state import " + settle + " preview")
		p.Paste(r.Steps[0].Quoted()[0]).Exits(0)
		adoptWhatExists(p, r.Steps)
	})
	t.Run("only the cut file has them, and recover is run again half-way", func(t *testing.T) {
		t.Parallel()
		p := p.Fork(t)
		p.Must(os.Remove(p.Checkpoint() + ".bak"))
		writeFile(p, p.Checkpoint(), whole[:len(whole)-3])
		r := p.Recover().Has("unlock prepare-state import " + settle + " preview")
		p.TakeSteps(r.Steps[:3]...)
		adoptWhatExists(p, p.Recover().Has(settle).Steps)
	})
}

func TestAKilledUpdateWhoseCheckpointIsMissing(t *testing.T) {
	const program = `
web: {type: "aws:iam/role:Role", properties: {target: a}}
-dash: {type: "aws:iam/role:Role"}
db: {type: "aws:rds/cluster:Cluster"}`
	first, _, _ := strings.Cut(program, "\n-dash")
	p := deployedQuickly(t, first)
	p.Program(program)
	p.KillUpdate("create hangs-after -dash", "create hangs-after db")
	watch := p.Watch()
	p.Must(os.Rename(p.Checkpoint(), p.Checkpoint()+".bak"))
	const rest = "import pending-create pending-create clear-pending preview"
	r := p.Recover().Has("unlock prepare-state create-stack " + rest)
	p.Paste(r.Steps[0].Quoted()[0]).Exits(0)
	p.TakeSteps(r.Steps[1:3]...)
	p.Recover().Has(rest).Take() // although the new stack has overwritten the .bak
	p.WantPlan()
	if harm := watch.Harm(harness.Outcome{}); harm != nil {
		t.Errorf("the harm is %q", harm)
	}

	p.Program(strings.Replace(program, "target: a", "target: b", 1))
	p.KillUpdate("delete hangs-after web")
	p.Recover().Has("unlock pending-operation clear-pending").Take()
	if history := p.Doctor("history", "--stack", "dev"); strings.Contains(history.Stdout, "with no replacement") {
		t.Errorf("the killed update made the replacement: %s", history)
	}
}

func TestALockIsOnlyRemovedWhenItsHolderIsKnownToBeDead(t *testing.T) {
	p := killedWithThreeCreates(t)
	locks, err := filepath.Glob(filepath.Join(p.Backend, ".pulumi", "locks", "*", "*", "*", "*.json"))
	p.Must(err)
	var holder statetest.Map
	p.Must(json.Unmarshal([]byte(readFile(p, locks[0])), &holder))
	wantNoAlarm := func(r harness.Result) {
		t.Helper()
		commands := strings.Join(r.Lines().Commands(), " ")
		if strings.Contains(r.Stdout, "interrupted") || strings.Contains(commands, "cancel") {
			t.Errorf("the update may be running: %s", r)
		}
	}

	holder["pid"] = os.Getpid()
	writeFile(p, locks[0], string(statetest.Encode(holder)))
	wantNoAlarm(p.Recover().Has("wait").Says("still running"))
	wantNoAlarm(p.Doctor("scan", "--stack", "dev").Says("note lock-held"))

	holder["hostname"] = "runner"
	writeFile(p, locks[0], string(statetest.Encode(holder)))
	r := p.Recover()
	wantNoAlarm(r.Says("@runner", "Confirm that no update"))
	p.Paste(r.Steps[1].Commands[0]).Exits(1).Says("currently locked") // so pasting the rest does no harm
	p.Paste(r.Steps[0].Quoted()[0]).Exits(0)
	adoptWhatExists(p, r.Steps)
}

func readFile(p *harness.Project, path string) string {
	p.Helper()
	data, err := os.ReadFile(path)
	p.Must(err)
	return string(data)
}

func writeFile(p *harness.Project, path, text string) {
	p.Helper()
	p.Must(os.WriteFile(path, []byte(text), 0o600))
}
