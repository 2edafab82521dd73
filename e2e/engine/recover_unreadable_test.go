package engine

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

const (
	staying = `
role: {type: "aws:iam/role:Role", properties: {note: {"fn::secret": hush}}}
assets: {type: "aws:s3/bucket:Bucket"}`
	leaving = "\n" + `old: {type: "aws:s3/bucket:Bucket"}`
)

func TestAnUnreadableCheckpoint(t *testing.T) {
	base := deployedQuickly(t, staying+leaving)
	stale := base.Export()
	base.Deploy(staying) // which ends with a delete, so the previous write has an object too many
	whole := readFile(base, base.Checkpoint())
	overwrite := func(text string) func(*harness.Project) {
		return func(p *harness.Project) { writeFile(p, p.Checkpoint(), text) }
	}
	damages := map[string]func(*harness.Project){
		"emptied":      overwrite(""),
		"an export":    overwrite(base.Export()),
		"an old one":   overwrite(stale),
		"no state":     overwrite("{}"),
		"a mark":       overwrite("\uFEFF" + whole),
		"no resources": overwrite(`{"version":3,"checkpoint":{"stack":"organization/shop/dev"}}`),
		"deleted":      func(p *harness.Project) { p.Must(os.Remove(p.Checkpoint())) },
	}
	random := rand.New(rand.NewPCG(13, 1))
	for _, share := range []float64{random.Float64() / 3, random.Float64(), random.Float64(), 1} {
		damages[fmt.Sprintf("cut at %.2f", share)] = overwrite(whole[:int(share*float64(len(whole)-1))])
	}
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := base.Fork(t)
			watch, settings := p.Watch(), p.Read("Pulumi.dev.yaml")
			damage(p)
			r := p.Recover()
			if last := r.Steps[len(r.Steps)-1]; last.Kind != "preview" {
				t.Errorf("the last step is %v", last)
			}
			r.Take()
			p.WantPlan()
			p.Pulumi("up", "--yes", "--skip-preview")
			if harm := watch.Harm(harness.Outcome{}); harm != nil || p.Read("Pulumi.dev.yaml") != settings {
				t.Errorf("the harm is %q, and the configuration:\n%s", harm, p.Read("Pulumi.dev.yaml"))
			}
		})
	}
}

func TestWhatLeavesNoHistory(t *testing.T) {
	p := deployedQuickly(t, staying+leaving)
	older := p.Export()
	p.Program(staying)
	p.Pulumi("state", "delete", "urn:pulumi:dev::shop::aws:s3/bucket:Bucket::old", "--yes")
	p.Pulumi("up", "--yes", "--skip-preview")
	p.Program(staying + leaving)
	p.Write("older.json", older)
	p.Doctor("restore", "--from", "older.json", "--stack", "dev", "--write", "--yes").Exits(0)

	t.Run("the cut file has it", func(t *testing.T) {
		p := p.Fork(t)
		whole := readFile(p, p.Checkpoint())
		writeFile(p, p.Checkpoint(), whole[:len(whole)-3])
		p.Doctor("restore", "--from", p.Checkpoint(), "older.json").Exits(2).Says("--partial")
		p.Recover().Has("prepare-state import preview").Take()
		p.WantPlan()
	})
	t.Run("the previous write has it", func(t *testing.T) {
		p := p.Fork(t)
		p.Doctor("edit", "retain", "--name", "role", "--stack", "dev", "--write", "--yes").Exits(0)
		p.Must(os.Remove(p.Checkpoint()))
		p.Recover().Has("prepare-state create-stack import preview").Take()
		p.WantPlan()
	})
}

func TestAStackThatWasRenamedAndDestroyed(t *testing.T) {
	p := deployedQuickly(t, staying)
	p.Pulumi("stack", "rename", "prod")
	p.Recover().Has("").Says("shop/prod has this stack's resources")

	writeFile(p, p.Checkpoint(), "") // a new stack with the old name, beside the old one's backups
	p.Recover().Has("find-state").Says("Import none")
	p.Must(os.Remove(p.Checkpoint()))

	p.Stack = "prod"
	checkpoint := filepath.Join(filepath.Dir(p.Checkpoint()), "prod.json")
	writeFile(p, checkpoint, "")
	p.Recover("--stack", "prod").Has("prepare-state import preview").Take()
	p.WantPlan()

	p.Pulumi("destroy", "--yes", "--skip-preview")
	writeFile(p, checkpoint, "")
	p.Doctor("scan", "--all-stacks").Exits(2).Says("unreadable stack organization/shop/prod")
	r := p.Recover("--stack", "prod").Has("import preview")
	r.Take()
	p.WantPlan("create shop-prod", "create role", "create assets")
	p.Pulumi("up", "--yes", "--skip-preview")
	p.Paste(r.Steps[0].Commands[0]).Exits(2) // pasted too late, it must not empty the stack
	p.WantPlan()
}

func TestWithNoWholeCopyOnlyAPartIsSalvaged(t *testing.T) {
	p := deployedQuickly(t, staying)
	whole := readFile(p, p.Checkpoint())
	for _, path := range []string{"history", "backups", "stacks/shop/dev.json.bak"} {
		p.Must(os.RemoveAll(filepath.Join(p.Backend, ".pulumi", path)))
	}
	writeFile(p, p.Checkpoint(), whole[:len(whole)-200])
	r := p.Recover().Has("find-state find-state")
	if commands := r.Says("a part of the state").Lines().Commands(); commands != nil {
		t.Errorf("a part is no state to paste back: %q", commands)
	}
	p.Must(os.Rename(p.Checkpoint(), filepath.Join(p.Dir, "broken.json")))
	lastResort := r.Steps[1].Quoted()
	results := p.FillAndPursue(lastResort[:2], "FILE", "broken.json")
	results[1].Says("not a whole state")
	if plan := p.Plan(); len(plan) != 1 {
		t.Errorf("the preview has %q, want the create of the entry that was cut", plan)
	}
}

// SST gives its editor the checkpoint in a backend of its own making, uploads that, and deletes the backend.
func TestAsTheEditorOfSST(t *testing.T) {
	p := deployedQuickly(t, roleAndUser)
	p.Corrupt(loseRoleName)
	damaged := readFile(p, p.Checkpoint())
	const pulled = ".sst/pulumi/1/.pulumi/stacks/shop/dev.json"
	p.Write(pulled, damaged)
	p.Doctor("fix", "--write", pulled).Exits(2).Says("--as checkpoint")
	p.Doctor("fix", "--as", "checkpoint", "--write", pulled).Exits(0)
	writeFile(p, p.Checkpoint(), p.Read(pulled))
	p.Must(os.RemoveAll(filepath.Join(p.Dir, ".sst")))
	p.WantPlan()
	backups, err := filepath.Glob(filepath.Join(p.Dir, "*.bak"))
	if err != nil || len(backups) != 1 || readFile(p, backups[0]) != damaged {
		t.Errorf("the backups are %q (%v), want one of the original", backups, err)
	}

	p.Write("export.json", p.Edited(loseRoleName))
	writeFile(p, p.Checkpoint(), p.Doctor("fix", "export.json", "--as", "checkpoint", "-o", "-").Exits(0).Stdout)
	p.Doctor("edit", "protect", "--name", "role", "--as", "checkpoint", "--write", p.Checkpoint()).Exits(0)
	p.TryPulumi("destroy", "--preview-only").Says("protected")
	p.Pulumi("up", "--yes", "--skip-preview")
	p.WantPlan()
}
