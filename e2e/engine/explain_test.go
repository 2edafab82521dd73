package engine

import (
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

func TestALostNameIsOneCauseAndOneVerifiedFix(t *testing.T) {
	p := deployed(t, roleAndUser)
	p.Damage(loseRoleName)
	const want = "autoname-missing state-damage role > invoke"
	p.WantCauses(want)

	p.Write("state.json", p.Export())
	p.Write("steps.json", p.Pulumi("preview", "--json", "--show-replacement-steps", "--show-sames").Stdout)
	events := p.Run("PULUMI_ENABLE_STREAMING_JSON_PREVIEW=true", "pulumi", "preview", "--json").Exits(0)
	p.Write("events.json", events.Stdout)
	p.Doctor("explain", "steps.json", "--format", "json").HasCauses(want)
	p.Doctor("explain", "events.json", "--state", "state.json", "--format", "json").HasCauses(want)
	p.Doctor("explain", "events.json").Exits(1).Says("autoname-missing", "--state")

	p.Doctor("fix", "--stack", "dev").Exits(0).Says("dry run")
	p.Doctor("fix", "--stack", "dev", "--write").Exits(2).Says("--yes")
	p.WantPlan("replace role", "replace invoke")
	p.Doctor("fix", "--stack", "dev", "--write", "--yes", "--verify").Exits(0).Says("2 before, 0 after")
	p.WantPlan()
	p.WantCauses()
}

func TestRealChangesAreTracedToTheirRoots(t *testing.T) {
	const program = `
role: {type: "aws:iam/role:Role", properties: {name: first, note: a}}
middle: {type: "aws:eks/cluster:Cluster", properties: {note: "${role.arn}", source: fixed}}
far: {type: "aws:lambda/permission:Permission", properties: {target: "${middle.echo}"}}
near: {type: "aws:lambda/permission:Permission", properties: {target: "${role.name}"}}
tied: {type: "aws:s3/bucket:Bucket", options: {replaceWith: ["${role}"]}}
triggered: {type: "aws:s3/bucket:Bucket", options: {replacementTrigger: one}}
group: {type: "lab:index:Group"}
member: {type: "aws:athena/database:Database", options: {parent: "${group}"}}`
	p := deployed(t, program)

	p.Program(strings.Replace(program, "first, note: a", "second, note: b", 1))
	cause := p.WantCauses("property-changed real role > far > near > tied")[0]
	if len(cause.Properties) != 1 || cause.Properties[0].Old != `"first"` || cause.Properties[0].New != `"second"` {
		t.Errorf("the properties are %+v, want the name alone", cause.Properties)
	}

	p.Program(strings.Replace(program, `"${role.arn}"`, "changed", 1))
	p.Follow(p.WantCauses("property-changed uncertain far")[0].Commands[0])
	p.WantCauses()
	p.Deploy(program)

	p.Program(strings.Replace(program, "Trigger: one", "Trigger: two", 1))
	p.WantCauses("triggered real triggered")

	withoutGroup, _, _ := strings.Cut(program, "group:")
	p.Program(withoutGroup)
	p.WantCauses("removed real group > member")

	p.Program(program)
	const near = "urn:pulumi:dev::shop::aws:lambda/permission:Permission::near"
	p.Pulumi("state", "taint", "--yes", near)
	p.Follow(p.WantCauses("tainted real near")[0].Commands[0] + " --yes")
	p.Write("forced.json", p.Pulumi("preview", "--json", "--replace", near).Stdout)
	p.Doctor("explain", "forced.json", "--format", "json").HasCauses("replace-flag real near")
}

func TestARenameIsRecognisedAndBothWaysOutWork(t *testing.T) {
	p := deployed(t, nested)
	renamed := strings.NewReplacer("role: {", "worker: {", "${role.", "${worker.").Replace(nested)
	p.Program(renamed)
	cause := p.WantCauses("renamed real role > invoke")[0]
	if !strings.Contains(cause.Advice, `aliases: [{ name: "role" }]`) {
		t.Errorf("the advice is %q", cause.Advice)
	}
	p.Program(strings.Replace(renamed, `Role"}`, `Role", options: {aliases: [{name: role}]}}`, 1))
	p.WantPlan()
	p.Program(renamed)
	p.Follow(cause.Commands[0])
	p.WantPlan()

	p.Program(strings.Replace(renamed, `parent: "${inner}"`, `parent: "${outer}"`, 1))
	p.WantCauses("renamed real assets")
	p.Program(strings.Replace(renamed, "bucket:Bucket", "bucketV2:BucketV2", 1))
	p.WantCauses("renamed real assets")
}

func TestAChangedProviderIsOneCause(t *testing.T) {
	const program = `
west: {type: "pulumi:providers:aws", properties: {region: us-west-1, token: FIRST-TOKEN}}
pinned: {type: "aws:s3/bucket:Bucket", options: {provider: "${west}"}}` + roleAndUser
	t.Parallel()
	p := harness.New(t)
	p.Pulumi("config", "set", "aws:region", "eu-west-1")
	p.Deploy(program)

	p.Program(strings.NewReplacer("us-west-1", "us-west-2", "FIRST", "SECOND").Replace(program))
	explicit := p.WantCauses("provider-changed real west > pinned")[0]

	p.Program(program)
	p.Pulumi("config", "set", "aws:region", "eu-north-1")
	byDefault := p.WantCauses("provider-changed real default > invoke > role")[0]

	type change = struct{ Path, Old, New string }
	if !slices.Equal(explicit.Properties, []change{{"region", `"us-west-1"`, `"us-west-2"`}}) {
		t.Errorf("the explicit provider's changes are %+v", explicit.Properties)
	}
	got := byDefault.Properties
	if len(got) != 2 || got[0].Path != "provider" || got[1] != (change{"region", `"eu-west-1"`, `"eu-north-1"`}) {
		t.Errorf("the default provider's changes are %+v", got)
	}
}
