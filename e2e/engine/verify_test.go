package engine

import (
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

const badRename = "stack-doctor edit rename --name role --to other --stack dev --write --yes --verify"

func TestAClosedPipeOrTerminalDoesNotStopTheRollback(t *testing.T) {
	p := deployed(t, roleAndUser)
	// The reader is gone by the time of the import.
	intercept(p, `[ "$2" = import ] && while [ ! -e gone ]; do sleep 0.05; done`)
	p.Run("bash", "-o", "pipefail", "-c", badRename+" | { head -2; exec <&-; touch gone; }").Exits(1).
		Says("To undo", "rolled back")
	p.WantPlan()

	intercept(p, `[ "$1" = preview -o "$2" = import ] && [ -n "$HANG_UP" ] && kill -HUP "$PPID"`)
	bare(p, "HANG_UP=1 "+badRename).Exits(1).Says("rolled back")
	p.WantPlan()
}

func TestOptionsInTheEnvironmentDoNotNarrowThePlan(t *testing.T) {
	p := damaged(t)
	const secret = "urn:pulumi:dev::shop::aws:iam/role:Role::secret"
	const role = "urn:pulumi:dev::shop::aws:iam/role:Role::role"
	explain := []string{"stack-doctor", "explain", "--stack", "dev", "--format", "json"}
	for _, variables := range [][]string{
		{"PULUMI_OPTION_TARGET=" + secret, "PULUMI_OPTION_OUTPUT=table", "PULUMI_OPTION_VERSION=1"},
		{"PULUMI_OPTION_EXCLUDE=" + role, "PULUMI_OPTION_EXCLUDE_DEPENDENTS=true",
			"PULUMI_OPTION_EXPECT_NO_CHANGES=true", "PULUMI_OPTION_DIFF=true"},
	} {
		p.Run(append(variables, explain...)...).HasCauses("autoname-missing state-damage role > invoke")
	}
	p.Doctor(fixLive...).Exits(0)
	p.Write("other.yaml", p.Read("Pulumi.dev.yaml")+"config:\n  aws:region: eu-north-1\n")
	p.Pulumi("config", "set", "aws:region", "eu-west-1")
	p.Pulumi("up", "--yes", "--skip-preview")
	p.Run(append([]string{"PULUMI_OPTION_CONFIG_FILE=other.yaml"}, explain...)...).Exits(1).Says("provider-changed")
}

func TestANewCreateIsShownAndRolledBack(t *testing.T) {
	p := deployed(t, roleAndUser+"\n"+`db: {type: "aws:athena/database:Database"}`)
	p.Doctor("edit", "forget", "--name", "db", "--stack", "dev", "--write", "--yes", "--verify").
		Exits(1).Says("0 before, 1 after", "new: create urn:pulumi:dev::shop::aws:athena/database:Database::db",
		"rolled back")
	p.WantPlan()
	p.Program(roleAndUser)
	p.Doctor("edit", "forget", "--name", "db", "--stack", "dev", "--write", "--yes", "--verify").Exits(0).
		Says("1 before, 0 after")
}

func TestAChangeThatBreaksThePreviewIsRolledBack(t *testing.T) {
	p := deployed(t, roleAndUser)
	intercept(p, `[ "$n" = 6 ] && set -- "$@" --no-such-flag`)
	bare(p, badRename).Exits(1).Says("now it fails", "rolled back")
	p.WantPlan()
}

func TestAChangeThatEndangersAProtectedResourceIsRolledBack(t *testing.T) {
	p := deployed(t, `role: {type: "aws:iam/role:Role", options: {protect: true}}`)
	bare(p, badRename).Exits(1).Says("0 before, 2 after", "rolled back")
	p.WantPlan()
}

func TestARollbackThatMeetsNewerWorkLeavesIt(t *testing.T) {
	p := deployed(t, roleAndUser)
	intercept(p, `[ "$n" = 7 ] && "$real" state protect --all --yes >/dev/null`)
	failed := bare(p, badRename).Exits(2).Says("the rollback failed")
	before := p.Export()
	bare(p, failed.Lines().After("To undo the import")[0]).Exits(2).Says("- protect: true", "may hold newer work")
	wantUnchanged(p, before)
}

func TestVerifyingAnotherProjectsStackIsRefusedBeforeAnyChange(t *testing.T) {
	p := deployed(t, roleAndUser)
	before := p.Export()
	p.Write("m.yaml", "version: 1\nsteps:\n  - retain: {name: role}\n")
	p.Write("net/Pulumi.yaml", "name: net\nruntime: yaml\nresources:\n  role: {type: \"aws:iam/role:Role\"}\n")
	p.Pulumi("stack", "init", "dev", "--cwd", "net")
	p.Pulumi("up", "--yes", "--skip-preview", "--cwd", "net")
	args := []string{
		"migrate", "m.yaml", "--stack", "organization/net/dev", "--stack", "organization/shop/dev", "--write", "--yes",
		"--verify",
	}
	p.Doctor(append(args, "--cwd", "net")...).Exits(2).Says("cannot be verified", "No stack was changed")
	p.Doctor(append(args, "--cwd", t.TempDir())...).Exits(2).
		Says("cannot be verified", "net/dev: failed, and is unchanged", "shop/dev: not attempted")
	wantUnchanged(p, before)
	if strings.Contains(p.Pulumi("stack", "export", "--cwd", "net").Stdout, "retainOnDelete") {
		t.Error("net was changed")
	}
}

func TestAnIntegrityErrorIsAnsweredWithWhatAScanFinds(t *testing.T) {
	p := deployed(t, nested)
	p.Damage(func(d *harness.Deployment) { d.Drop("inner") })
	explained := p.Doctor("explain", "--stack", "dev").Exits(2).
		Says("refers to missing parent", "finds parent-missing", "stack-doctor fix --write --verify --stack dev")
	fixed := p.Doctor(append(fixLive, "--verify")...).Exits(0).Says("refers to missing parent")
	for _, result := range []harness.Result{explained, fixed} {
		text := result.Stdout + result.Stderr
		if strings.Contains(text, "recommended approach") || strings.Contains(text, "disable-integrity-checking") {
			t.Errorf("Pulumi's advice is passed on by %s", result)
		}
	}
}

func TestTheAdviceOnALockNamesTheStack(t *testing.T) {
	p := damaged(t)
	p.Program(withSecret + newerBucket)
	p.KillUpdate("create hangs newer")
	p.Pulumi("stack", "init", "other")
	args := []string{"edit", "retain", "--name", "secret", "--stack", "dev", "--write", "--yes", "--drop-pending"}
	quoted := p.Doctor(args...).Exits(2).Says("holds the stack's lock").Lines().Quoted()
	for _, line := range quoted {
		if strings.HasPrefix(line, "pulumi cancel") {
			p.Paste(line).Exits(0).Says("'dev'")
		}
	}
	p.Doctor(args...).Exits(0)
}
