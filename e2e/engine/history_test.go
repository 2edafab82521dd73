package engine

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

type drop struct {
	Kind, URN, ID, MovedTo string
	Uncertain              bool
}

func (d drop) String() string {
	text := d.Kind + " " + d.URN[strings.LastIndex(d.URN, ":")+1:]
	if d.Uncertain {
		text += "?"
	}
	return strings.TrimSpace(text + " " + d.MovedTo)
}

type history struct {
	Updates []struct {
		Kind              string
		Deleted, Commands []string
		Unaccounted       []drop
	}
	Orphans []drop
}

// wantHistory checks each update's kind, how many it deleted, what it does not account for, and its number
// of commands.
func wantHistory(p *harness.Project, want ...string) (h history) {
	p.Helper()
	p.Log(p.Doctor("history", "--stack", p.Stack))
	p.Must(json.Unmarshal([]byte(p.Doctor("history", p.Backend, "--stack", p.Stack, "--format", "json").Stdout), &h))
	var got []string
	for _, u := range h.Updates {
		got = append(got, fmt.Sprint(u.Kind, " ", len(u.Deleted), " ", u.Unaccounted, " ", len(u.Commands)))
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		p.Fatalf("the history is\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	return h
}

const (
	roleAndAssets = `
role: {type: "aws:iam/role:Role"}
assets: {type: "aws:s3/bucket:Bucket", options: {dependsOn: ["${role}"]}}`
	assetsURN = "urn:pulumi:dev::shop::aws:s3/bucket:Bucket::assets"
)

func TestHistoryNamesOnlyWhatNoUpdateAccountsFor(t *testing.T) {
	p := deployedQuickly(t, roleAndAssets)
	p.Pulumi("destroy", "--yes", "--skip-preview")
	p.Deploy(roleAndAssets + leaving)
	p.Deploy(strings.Replace(roleAndAssets, `Role"}`, `Role", properties: {path: /moved}}`, 1))
	wiped := p.Objects()
	p.Write("empty.json", `{"version":3,"deployment":{}}`)
	p.Pulumi("stack", "import", "--file", "empty.json")
	p.Deploy(roleAndAssets)
	p.Deploy(strings.NewReplacer("assets:", "files:", "options: {", "options: {aliases: ["+assetsURN+"], ").
		Replace(roleAndAssets))
	p.Pulumi("stack", "rename", "prod")
	p.Stack = "prod"
	p.Pulumi("state", "delete", "urn:pulumi:prod::shop::aws:s3/bucket:Bucket::files", "--yes")

	h := wantHistory(p, "update 0 [] 0", "destroy 3 [] 0", "update 0 [] 0", "update 1 [] 0",
		"update 0 [id-changed role id-changed assets] 0", "update 0 [] 0", "current 0 [vanished files] 2")
	orphans := fmt.Sprintf("%#v", h.Orphans)
	if len(h.Orphans) != 3 || !strings.Contains(orphans, wiped[0].ID) || !strings.Contains(orphans, wiped[1].ID) {
		t.Errorf("the orphans are %s, want %v and the dropped bucket", orphans, wiped)
	}
	p.Pursue(h.Updates[6].Commands...)
	p.Write("Pulumi.yaml", strings.Replace(p.Read("Pulumi.yaml"), "aliases: ["+assetsURN+"], ", "", 1))
	p.WantPlan()
}

func TestHistoryAdvisesNoRestoreThatMayDoHarm(t *testing.T) {
	p := deployedQuickly(t, roleAndAssets+leaving+"\n"+
		`spare: {type: "aws:s3/bucket:Bucket", options: {dependsOn: ["${old}"]}}`)
	p.Pulumi("stack", "init", "other", "--no-select", "--secrets-provider", "hashivault://test")
	p.Pulumi("state", "move", "--source", "dev", "--dest", "other", assetsURN, "--yes")
	wantHistory(p, "update 0 [] 0", "current 0 [vanished assets shop/other] 0")

	const role = `role: {type: "aws:iam/role:Role"}`
	p.Pulumi("refresh", "--yes", "--skip-preview")
	p.Pulumi("state", "delete", "urn:pulumi:dev::shop::aws:s3/bucket:Bucket::spare", "--yes")
	p.Deploy(role)
	wantHistory(p, "update 0 [] 0", "refresh 0 [vanished assets shop/other] 0",
		"update 0 [vanished old? vanished spare?] 0", "current 0 [] 0")
	lines := p.Doctor("history", "--stack", "dev").Says("counted 1 deletion").Lines().After("To take back")
	p.FillAndPursue(lines, "ITS-URN", "urn:pulumi:dev::shop::aws:s3/bucket:Bucket::spare")
	p.WantPlan("delete spare")

	p.Write("empty.json", `{"version":3,"deployment":{}}`)
	p.Pulumi("up", "--yes", "--skip-preview")
	p.Pulumi("stack", "import", "--file", "empty.json")
	p.Pursue(p.Doctor("history", "--stack", "dev").Lines().After("If that was not meant")...)
	p.WantPlan()
}

func TestHistoryBringsBackALostDefaultProvider(t *testing.T) {
	p := deployedQuickly(t, roleAndAssets)
	p.Damage(func(d *harness.Deployment) {
		d.Resources = slices.DeleteFunc(d.Resources, func(r apitype.ResourceV3) bool {
			return r.Type == "pulumi:providers:aws"
		})
	})
	p.Pursue(wantHistory(p, "update 0 [] 0", "current 0 [] 1").Updates[1].Commands...)
	p.WantPlan()
}

func TestHistoryAsksForTheProjectWhereThereIsNone(t *testing.T) {
	p := deployedQuickly(t, roleAndAssets)
	p.Doctor("history", "--stack", p.Stack, "--cwd", t.TempDir()).Exits(2).Says("project's directory")
}
