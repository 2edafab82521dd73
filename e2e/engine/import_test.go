package engine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

const (
	withSecret = roleAndUser + `
secret: {type: "aws:iam/role:Role", properties: {note: {"fn::secret": hush}}}`
	newerBucket = "\n" + `newer: {type: "aws:s3/bucket:Bucket"}`
)

// fixedFile repairs an export, and returns the import and the undo that are printed.
func fixedFile(p *harness.Project) (guarded, undo string) {
	p.Helper()
	p.Pulumi("stack", "export", "--file", "state.json")
	lines := p.Doctor("fix", "--write").Exits(0).Lines()
	return lines.Next()[0], lines.Undo()[0]
}

// bare runs a printed line without a terminal, as a script would.
func bare(p *harness.Project, line string) harness.Result {
	p.Helper()
	return p.Run("sh", "-c", line)
}

func TestThePrintedImportAndUndoWorkUntilThereIsNewerWork(t *testing.T) {
	p := damaged(t)
	guarded, undo := fixedFile(p)
	p.Pulumi("stack", "import", "--file", "damaged.json") // new ciphertexts are no change
	bare(p, guarded).Exits(0).Says("read it back")
	p.Pulumi("up", "--yes", "--skip-preview") // nor is an update without steps
	bare(p, undo).Exits(0)
	p.WantPlan("replace role", "replace invoke")

	// The manifest's time survives this command.
	p.Pulumi("state", "protect", "--yes", "urn:pulumi:dev::shop::aws:iam/role:Role::secret")
	before := p.Export()
	bare(p, guarded).Exits(2).Says("- protect: true", "may hold newer work", "--discard-newer")
	wantUnchanged(p, before)
	bare(p, guarded+" --discard-newer").Exits(0)

	p.Deploy(strings.Replace(withSecret, "hush", "rotated", 1))
	bare(p, undo).Exits(2).Says("::secret was updated after the file was made")
	p.Deploy(withSecret + newerBucket)
	before = p.Export()
	bare(p, undo).Exits(2).Says("- urn:pulumi:dev::shop::aws:s3/bucket:Bucket::newer")
	wantUnchanged(p, before)
}

func TestImportWithoutADigest(t *testing.T) {
	p := damaged(t)
	fixedFile(p)
	before := p.Export()
	dry := p.Doctor("import", "state.json", "--stack", "dev").Exits(0).Says("+ inputs.name", "dry run")
	wantUnchanged(p, before)
	p.Paste(dry.Lines().Next()[0]).Exits(0)
	p.WantPlan()
	p.Doctor("import", "damaged.json", "--stack", "dev", "--write", "--yes").Exits(2).
		Says("- inputs.name", "may hold newer work")

	p.Write("refused.json", p.Edited(func(d *harness.Deployment) { slices.Reverse(d.Resources) }))
	p.Doctor("import", "refused.json", "--stack", "dev", "--write", "--yes", "--discard-newer").Exits(2).
		Says("Pulumi refuses", "Nothing was changed")
	renamed := p.Doctor("edit", "rename", "--name", "role", "--to", "other", "--stack", "dev", "-o", "-").Exits(0)
	p.Write("renamed.json", renamed.Stdout)
	p.Doctor("import", "renamed.json", "--stack", "dev", "--write", "--yes", "--discard-newer", "--verify").Exits(1).
		Says("rolled back")
	p.WantPlan()
}

func TestSeveralEditsOfAFileAreImportedAtOnce(t *testing.T) {
	p := damaged(t)
	fixedFile(p)
	lines := p.Doctor("edit", "retain", "--name", "role", "--write").Exits(0).Lines()
	guarded := lines.Next()[0]
	if undo := lines.Undo(); undo != nil {
		t.Errorf("the undo %q leads to a step that the stack never held", undo)
	}
	imported := bare(p, guarded).Exits(0).Says("+ inputs.name", "+ retainOnDelete")
	// Once it has been undone, the stack holds the earlier step on purpose.
	bare(p, imported.Lines().Undo()[0]).Exits(0)
	bare(p, guarded).Exits(2).Says("may hold newer work")
}

func TestAnImportStillWorksWhenAStepOnTheWayWasImported(t *testing.T) {
	p := damaged(t)
	guarded, _ := fixedFile(p)
	bare(p, guarded).Exits(0)
	undo := p.Doctor("edit", "retain", "--name", "role", "--write").Exits(0).Lines().Undo()[0]
	bare(p, guarded).Exits(0).Says("+ retainOnDelete")
	bare(p, undo).Exits(0).Says("- retainOnDelete")

	p.Pulumi("destroy", "--yes", "--skip-preview")
	bare(p, undo).Exits(2).Says("may hold newer work")
	p.Doctor("import", "state.json", "--stack", "dev", "--write", "--yes").Exits(0)
}

func TestAnotherProjectsStackIsNotOverwritten(t *testing.T) {
	p := damaged(t)
	p.Pulumi("stack", "export", "--file", "state.json")
	p.Write("Pulumi.yaml", "name: net\nruntime: yaml\nresources:\n  gateway: {type: \"aws:iam/role:Role\"}\n")
	p.Pulumi("stack", "init", "dev")
	lines := p.Doctor("fix", "--write").Exits(0).Says("only in the project shop, on the stack dev").Lines()
	guarded := lines.Next()[0]
	bare(p, guarded).Exits(2).Says("the state of shop/dev, and this stack is net/dev") // although it is empty
	p.Pulumi("up", "--yes", "--skip-preview")
	own := p.Export()
	p.Write("own.json", own)
	bare(p, guarded+" --discard-newer").Exits(2).Says("Nothing was changed")
	wantUnchanged(p, own)

	watch := p.Watch()
	bare(p, lines.After("Pulumi's own import")[0]).Exits(0) // this is the accident
	p.WantPlan("create net-dev", "create gateway", "delete shop-dev", "delete role", "delete invoke", "delete secret")
	for _, args := range [][]string{
		{"scan", p.Backend}, {"scan", "--all-stacks"}, {"fix", "--stack", "dev"},
		{"history", p.Backend, "--stack", "net/dev"},
	} {
		p.Doctor(args...).Exits(1).Says("error stack-mismatch")
	}
	cure := p.Doctor("scan", "--stack", "dev").Exits(1).Lines().Next()[0]
	p.Paste(p.Paste(p.Fill(cure, "OLDER.json", "own.json")).Exits(0).Lines().After("dry run")[0]).Exits(0)
	watch.Judge(harness.Outcome{})
}

func TestImportWorksOverACheckpointThatPulumiCannotLoad(t *testing.T) {
	p := deployed(t, withSecret)
	p.Write("good.json", p.Export())
	whole, err := os.ReadFile(p.Checkpoint())
	p.Must(err)
	args := []string{"import", "good.json", "--stack", "dev", "--write", "--yes"}
	for _, broken := range []string{string(whole[:len(whole)/2]), ""} {
		p.Must(os.WriteFile(p.Checkpoint(), []byte(broken), 0o600))
		p.TryPulumi("stack", "export").Exits(1)
		p.Doctor(args...).Exits(0).Says("cannot load the stack's checkpoint", "the write before that", "read it back")
		p.WantPlan()
		p.Pulumi("up", "--yes", "--skip-preview") // so that the previous write is whole again
	}
	backups, _ := filepath.Glob(filepath.Join(p.Dir, "stack-shop-dev.json.2*.bak"))
	kept := ""
	for _, backup := range backups {
		kept += p.Read(filepath.Base(backup))
	}
	if len(backups) != 2 || kept != string(whole[:len(whole)/2]) {
		t.Fatalf("the backups are %q, want the half of the checkpoint and an empty one", backups)
	}
	for _, backup := range backups {
		p.Doctor("diff", "good.json", backup+".previous").Exits(0)
	}

	// What only Pulumi cannot read is still compared.
	p.Deploy(withSecret + newerBucket)
	newer, err := os.ReadFile(p.Checkpoint())
	p.Must(err)
	mistyped := strings.Replace(string(newer), `"custom":true`, `"custom":"yes"`, 1)
	p.Must(os.WriteFile(p.Checkpoint(), []byte(mistyped), 0o600))
	p.Doctor(args...).Exits(2).Says("::newer", "may hold newer work")
	p.Must(os.WriteFile(p.Checkpoint(), nil, 0o600))
	p.Doctor(args...).Exits(2).Says("::newer is in Pulumi's copy of the previous write", "may hold newer work")
}

func TestTheUndoBringsBackWhatTheStackHeld(t *testing.T) {
	p := deployed(t, withSecret+newerBucket)
	lines := p.Doctor("edit", "forget", "--name", "newer", p.Checkpoint(), "-o", "new.json").Exits(0).
		Says("--stack organization/shop/dev").Lines()
	bare(p, lines.After("Pulumi's own import")[0]).Exits(0)
	p.WantPlan("create newer")
	bare(p, lines.Undo()[0]).Exits(0)
	p.WantPlan()

	// An old backup is not what the stack holds, so only the import itself knows the way back.
	old := p.Edited(func(d *harness.Deployment) { d.Drop("newer"); loseRoleName(d) })
	p.Write("backup.json", string(statetest.Checkpoint("organization/shop/dev", []byte(old))))
	p.Run("gzip", "backup.json").Exits(0)
	lines = p.Doctor("fix", "backup.json.gz", "-o", "state.json").Exits(0).Lines()
	if undo := lines.Undo(); undo != nil {
		t.Errorf("the undo is %q", undo)
	}
	bare(p, lines.Next()[0]).Exits(2).Says("::newer")
	imported := bare(p, lines.Next()[0]+" --discard-newer").Exits(0)
	p.WantPlan("create newer")
	bare(p, imported.Lines().Undo()[0]).Exits(0)
	for _, line := range lines.After("Pulumi's own import") {
		bare(p, line).Exits(0)
	}
	p.Pulumi("stack", "import", "--file", "before-import.json")
	p.WantPlan()
}

func TestUndosWorkWithCwdAndAForcedOneIsGuardedToo(t *testing.T) {
	p := deployed(t, nested)
	p.Write("elsewhere/.keep", "")
	elsewhere := func(line string) harness.Result { return bare(p, "cd elsewhere && "+line) }
	undo := elsewhere("stack-doctor edit retain --name role --stack dev --cwd .. --write --yes").Exits(0).Lines().
		Undo()[0]
	elsewhere(undo).Exits(0).Says("- retainOnDelete")

	p.Damage(func(d *harness.Deployment) { d.Drop("inner") })
	undo = elsewhere("stack-doctor fix --stack dev --cwd .. --write --yes").Exits(0).Says("--force").Lines().Undo()[0]
	elsewhere(undo).Exits(0)
	p.Doctor("scan", "--stack", "dev").Exits(1).Says("parent-missing")

	undo = p.Doctor(fixLive...).Exits(0).Lines().Undo()[0]
	p.Program(nested + newerBucket)
	p.KillUpdate("create hangs newer")
	p.Pulumi("cancel", "--yes")
	bare(p, undo).Exits(2).Says("pending operations", "::newer")
	p.Pulumi("refresh", "--yes", "--skip-preview", "--clear-pending-creates")
	p.Deploy(nested + newerBucket)
	before := p.Export()
	bare(p, undo).Exits(2).Says("::newer", "may lose newer work")
	wantUnchanged(p, before)
}
