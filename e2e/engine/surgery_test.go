package engine

import (
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

func edit(p *harness.Project, args ...string) harness.Result {
	p.Helper()
	return p.Doctor(append(append([]string{"edit"}, args...), "--stack", "dev", "--write", "--yes")...).Exits(0)
}

func TestMovedResourcesMatchTheChangedProgram(t *testing.T) {
	program := nested + `
east: {type: "pulumi:providers:aws", options: {parent: "${inner}"}}
leaf: {type: "aws:iam/role:Role", properties: {target: "${assets.arn}", note: {"fn::secret": hush}},
  options: {parent: "${assets}", provider: "${east}"}}`
	p := deployed(t, program)
	change := func(pairs ...string) {
		t.Helper()
		program = strings.NewReplacer(pairs...).Replace(program)
		p.Program(program)
		p.WantPlan()
	}
	edit(p, "rename", "--name", "inner", "--to", "core").Says("encrypted secrets")
	change("inner", "core")
	edit(p, "reparent", "--name", "core", "--to", "shop-dev")
	change(`, options: {parent: "${outer}"}`, "")
	edit(p, "retype", "--name", "assets", "--to", "aws:s3/bucketV2:BucketV2")
	change("bucket:Bucket", "bucketV2:BucketV2")
	edit(p, "provider", "--name", "role", "--to", "east")
	change(`role: {type: "aws:iam/role:Role"`, `role: {type: "aws:iam/role:Role", options: {provider: "${east}"}`)

	p.Write("state.json", p.Export())
	restacked := p.Doctor("edit", "restack", "--to-stack", "prod", "--to-project", "store", "-o", "prod.json").
		Exits(0).Says("tied to the old stack")
	lines := strings.Split(strings.TrimSpace(restacked.Stdout), "\n")
	p.Write("Pulumi.yaml", strings.Replace(p.Read("Pulumi.yaml"), "name: shop", "name: store", 1))
	p.Follow(lines[len(lines)-2])
	p.Run("sh", "-c", lines[len(lines)-1]).Exits(0)
	p.Pulumi("stack", "--show-name").Says("prod")
	p.WantPlan()
}

func TestARetainedResourceIsNotDeleted(t *testing.T) {
	const program = `
kept: {type: "aws:s3/bucket:Bucket"}
lost: {type: "aws:s3/bucket:Bucket"}
role: {type: "aws:iam/role:Role"}`
	p := deployed(t, program)
	edit(p, "retain", "--name", "kept").Says("clears it again")
	p.Deploy(program)
	if strings.Contains(p.Export(), "retainOnDelete") {
		t.Error("an update of a program without the option kept the flag")
	}
	edit(p, "retain", "--name", "kept")
	p.Deploy(`role: {type: "aws:iam/role:Role"}`)
	if log := p.Read("cloud.log"); strings.Contains(log, "delete kept") || !strings.Contains(log, "delete lost") {
		t.Errorf("the provider's calls were:\n%s", log)
	}
	edit(p, "protect", "--name", "role")
	p.Run("pulumi", "destroy", "--yes", "--skip-preview").Exits(1).Says("protect")
}

func TestADroppedResourceIsRestored(t *testing.T) {
	p := deployed(t, strings.Replace(nested, `Bucket",`, `Bucket", properties: {note: {"fn::secret": hush}},`, 1))
	p.Write("older.json", p.Export())
	edit(p, "forget", "--name", "outer", "--include-dependents").
		Says("Abandoned in the cloud: aws:s3/bucket:Bucket assets-")
	p.WantPlan("create outer", "create inner", "create assets")
	p.Doctor("restore", "--from", "older.json", "--name", "assets", "--stack", "dev", "--write", "--yes", "--verify").
		Exits(0)
	p.WantPlan()
	p.Write("now.json", p.Export())
	p.Doctor("diff", "older.json", "now.json").Exits(0).Says("cannot be compared")
}

func TestASecretThatIsSetIsEncryptedAndTheDeltaIsDropped(t *testing.T) {
	const program = `role: {type: "aws:iam/role:Role", properties: {note: {"fn::secret": FIRST}}}`
	p := deployed(t, program)
	edit(p, "set", "--name", "role", "--path", "inputs.note", "--path", "outputs.note", "--value", "SECOND")
	export := p.Export()
	if strings.Contains(export, "SECOND") || strings.Contains(export, "__pulumi_raw_state_delta") {
		t.Errorf("the state has the value in plain text, or the delta:\n%s", export)
	}
	p.Program(strings.Replace(program, "FIRST", "SECOND", 1))
	p.WantPlan()
}

func TestADefaultProviderGetsTheNameThatTheEngineGivesIt(t *testing.T) {
	p := deployed(t, `role: {type: "aws:iam/role:Role", options: {version: 6.1.0}}`)
	edit(p, "provider-version", "--type", "pulumi:providers:aws", "--to", "7.0.0-beta.1")
	before := p.Doctor("list", "--stack", "dev").Exits(0).Says("default_7_0_0_beta_1").Stdout
	p.Deploy(`role: {type: "aws:iam/role:Role", options: {version: 7.0.0-beta.1}}`)
	if after := p.Doctor("list", "--stack", "dev").Stdout; after != before {
		t.Errorf("the update changed\n%s\ninto\n%s", before, after)
	}
}

func TestAMigrationPlansAllStacksBeforeItChangesAny(t *testing.T) {
	p := deployed(t, roleAndUser)
	p.Pulumi("stack", "init", "prod")
	p.Deploy(roleAndUser + "\n" + `worker: {type: "aws:iam/role:Role"}`)
	p.Pulumi("stack", "init", "empty")
	p.Write("m.yaml", "version: 1\nsteps:\n  - rename: {name: role, to: worker}\n")
	args := []string{"migrate", "m.yaml", "--stack", "dev", "--stack", "empty", "--stack", "prod"}
	p.Doctor(append(args, "--write", "--yes")...).Exits(2).
		Says("stack prod: step 1", "collision", "No stack was changed")
	p.Doctor("list", "--stack", "dev", "--name", "role").Exits(0)

	p.Write("m.yaml", "version: 1\nsteps:\n  - rename: {name: role, to: main}\n")
	p.Doctor(append(args, "--check")...).Exits(1).Says("would change 2 states")
	p.Doctor(append(args, "--write", "--yes")...).Exits(0).
		Says("stack dev: migrated stack empty: nothing to do stack prod: migrated")
	p.Doctor(append(args, "--check")...).Exits(0)
}
