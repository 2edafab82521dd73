package engine

import (
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

const protectedRole = `
role: {type: "aws:iam/role:Role", options: {protect: true}}
invoke: {type: "aws:lambda/permission:Permission", properties: {target: "${role.name}"}}`

func wantNoAdviceToUnprotect(t *testing.T, r harness.Result) {
	t.Helper()
	if strings.Contains(strings.ToLower(r.Stdout+r.Stderr), "unprotect") {
		t.Errorf("it speaks of unprotecting: %s", r)
	}
}

func TestAProtectedPreviewIsExplainedAndVerified(t *testing.T) {
	p := deployed(t, protectedRole)
	p.Damage(loseRoleName)
	p.WantCauses("autoname-missing state-damage role > invoke")
	wantNoAdviceToUnprotect(t, p.Doctor("explain", "--stack", "dev").Exits(1).Says("role (protected)"))

	p.Write("state.json", p.Export())
	for _, flag := range []string{"--json", "--diff", "--suppress-outputs"} {
		p.Write("planned", p.TryPulumi("preview", flag).Exits(1).Stdout)
		wantNoAdviceToUnprotect(t, p.Doctor("explain", "planned").Exits(1).Says("role (protected)"))
		p.Doctor("fix", "state.json", "--preview", "planned").Exits(0).Says("autoname-missing: 1")
	}
	p.Doctor("fix", "--stack", "dev", "--write", "--yes", "--verify").Exits(0).Says("2 before, 0 after")
	p.WantPlan()
}

func TestAProgramThatFailsIsNotCalledSafe(t *testing.T) {
	p := deployed(t, roleAndUser)
	p.Program(strings.Replace(roleAndUser, "${role.name}", "${absent.name}", 1))
	p.Doctor("explain", "--stack", "dev").Exits(2).Says("the preview failed", `"absent"`)
	for _, flag := range []string{"--json", "--diff", "--suppress-outputs"} {
		failed := p.TryPulumi("preview", flag).Exits(1)
		p.Write("planned", failed.Stdout+failed.Stderr)
		p.Doctor("explain", "planned").Exits(2).Says("the preview failed", `"absent"`)
	}
	p.Write("planned", p.TryPulumi("preview", "--diff").Stdout)
	p.Doctor("explain", "planned").Exits(2).Says("no resource but the stack itself", "2>&1")
	p.Doctor("explain", "planned", "--stack", "dev").Exits(2).Says("counts 1 resource, and the state has 3")
	p.Program(roleAndUser)
	p.Write("planned", p.Pulumi("preview", "--diff").Stdout)
	p.Doctor("explain", "planned", "--stack", "dev").Exits(0)
}

func TestAFailedPreviewShowsTheStepsThatItHas(t *testing.T) {
	p := deployed(t, roleAndUser)
	p.Damage(loseRoleName)
	p.Program(roleAndUser + `
broken: {type: "aws:iam/role:Role", properties: {name: a, namePrefix: b}, options: {dependsOn: ["${invoke}"]}}`)
	p.Doctor("explain", "--stack", "dev").Exits(2).
		Says("the preview failed, with 2 to replace", "autoname-missing", "conflicts with")
}

func TestWithNoInputTheSelectedStackIsExplained(t *testing.T) {
	p := deployed(t, roleAndUser)
	p.Damage(loseRoleName)
	p.Doctor("explain").Exits(1).Says("the selected stack, dev", "autoname-missing", "--stack dev")
	p.Pulumi("stack", "unselect")
	p.Doctor("explain").Exits(2).Says("--stack")
}

func TestFlagsAfterTwoDashesGoToThePreview(t *testing.T) {
	p := deployed(t, roleAndUser)
	p.Doctor("explain", "--stack", "dev").Exits(0)
	p.Doctor("explain", "--stack", "dev", "--", "--replace", roleURN).Exits(1).Says("2 to replace")
	p.Doctor("explain", "--", "--no-such-flag").Exits(2).Says("unknown flag")
	p.Doctor("explain", "--", "--stack", "other").Exits(2).Says("before the --")
}

func TestATextAndALiveStackGoTogether(t *testing.T) {
	p := deployed(t, roleAndUser)
	p.Damage(loseRoleName)
	p.Write("ci.log", p.Pulumi("preview").Stdout)
	cause := p.Doctor("explain", "ci.log", "--stack", "dev", "--format", "json").
		HasCauses("autoname-missing state-damage role > invoke")[0]
	if cause.URN != roleURN {
		t.Errorf("the URN is %s", cause.URN)
	}
	p.Follow(cause.Commands[0])
	p.WantPlan()
}

func TestAResourceThatIsMadeAgainIsNoRename(t *testing.T) {
	const kept = `kept: {type: "aws:s3/bucket:Bucket"}`
	p := deployed(t, kept+"\n"+`dropped: {type: "aws:s3/bucket:Bucket"}`)
	p.DeleteByHand(p.Object("kept"))
	p.Program(kept)
	p.Doctor("explain", "--format", "json", "--", "--refresh").HasCauses("removed real dropped")
}

func TestAPreviewSaysThatItHidesWhatAnEarlyDeleteTakesAlong(t *testing.T) {
	const role = `role: {type: "aws:iam/role:Role", properties: {name: fixed, target: one}}`
	p := deployed(t, role+"\n"+`assets: {type: "aws:s3/bucket:Bucket", properties: {target: "${role.arn}"}}`)
	p.Program(strings.Replace(role, "one", "two", 1))
	p.Write("planned", p.Pulumi("preview", "--json").Stdout)
	p.Doctor("explain", "planned", "--stack", "dev").Exits(1).
		Says("0 to delete", "no longer has assets", "--show-replacement-steps")
	if live := p.Doctor("explain").Exits(1).Says("1 to delete"); strings.Contains(live.Stdout, "--show-replacement") {
		t.Errorf("it has all steps, and says otherwise: %s", live)
	}
}

func TestProgressLinesFindTheEntryBehindAnAlias(t *testing.T) {
	p := deployed(t, `assets: {type: "aws:s3/bucketV2:BucketV2"}`)
	p.Damage(func(d *harness.Deployment) { d.Lose("assets", "bucket") })
	p.Program(`assets: {type: "aws:s3/bucket:Bucket", options: {aliases: [{type: "aws:s3/bucketV2:BucketV2"}]}}`)
	p.Write("ci.log", p.Pulumi("preview").Stdout)
	p.Doctor("explain", "ci.log", "--stack", "dev", "--format", "json").
		HasCauses("autoname-missing state-damage assets")
}

func TestAnUnknownRegionIsNotCalledSafe(t *testing.T) {
	const program = `
source: {type: "aws:eks/cluster:Cluster", properties: {note: a, source: eu-west-1}}
far: {type: "pulumi:providers:aws", properties: {region: "${source.echo}"}}
data: {type: "aws:s3/bucket:Bucket", options: {provider: "${far}"}}`
	p := deployed(t, program)
	before := p.Object("data")
	p.Program(strings.Replace(program, "a, source: eu-west-1", "b, source: eu-west-2", 1))
	p.Write("diff.txt", p.Pulumi("preview", "--diff").Stdout)
	p.Doctor("explain").Exits(2).Says("does not know the region of the provider far")
	p.Doctor("explain", "diff.txt").Exits(2).Says("does not know the region of the provider far")
	p.Pulumi("up", "--yes", "--skip-preview")
	if p.Object("data").ID == before.ID {
		t.Error("the update did not replace the bucket")
	}
}
