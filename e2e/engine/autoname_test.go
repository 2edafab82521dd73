// Package engine tests stack-doctor against the real Pulumi CLI and the real Terraform bridge.
package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

// roleAndUser is a role and a resource that is replaced with it.
const roleAndUser = `
role: {type: "aws:iam/role:Role"}
invoke: {type: "aws:lambda/permission:Permission", properties: {target: "${role.name}"}}`

func deployed(t *testing.T, resources string) *harness.Project {
	t.Helper()
	t.Parallel()
	p := harness.New(t)
	p.Deploy(resources)
	return p
}

func loseRoleName(d *harness.Deployment) { d.Lose("role", "name") }

func TestLostNamesAreRestored(t *testing.T) {
	p := deployed(t, roleAndUser+`
assets: {type: "aws:s3/bucket:Bucket"}
reports: {type: "aws:athena/database:Database"}
prefixed: {type: "aws:iam/role:Role", properties: {namePrefix: ci-}}
hidden: {type: "aws:iam/role:Role", options: {additionalSecretOutputs: [name]}}
stripped: {type: "aws:iam/role:Role"}`)
	check := harness.Repository("scripts", "pre-refresh-check.sh")
	p.Run(check).Exits(0)

	var hiddenName string
	p.Damage(func(d *harness.Deployment) {
		hiddenName = string(d.Find("hidden").ID)
		for name, input := range map[string]string{
			"role": "name", "invoke": "statementId", "assets": "bucket", "reports": "name", "hidden": "name",
		} {
			d.Lose(name, input)
		}
		d.Find("stripped").Inputs = nil // every default goes, and the list of them too
	})
	lost := []string{
		"replace role", "replace invoke", "replace assets", "replace reports", "replace hidden", "replace stripped",
	}
	p.WantPlan(lost...)
	p.Pulumi("refresh", "--yes", "--skip-preview")
	p.Pulumi("state", "repair", "--yes").Says("already valid")
	p.WantPlan(lost...)

	before, _ := os.ReadDir(p.Dir)
	p.Run(check, "dev").Exits(1).Says("autoname-missing")
	p.Run(check, "no-such-stack").Exits(2)
	if after, _ := os.ReadDir(p.Dir); len(after) != len(before) {
		t.Errorf("the health check left a file: %v", after)
	}

	p.Pulumi("stack", "export", "--file", "state.json")
	scan := p.Doctor("scan", "state.json").Exits(1).Says("6 errors, 0 warnings")
	fix := p.Doctor("fix", "--write").Exits(0).Says("pulumi stack import --file state.json")
	output := scan.Stdout + fix.Stdout
	if strings.Contains(output, hiddenName) || strings.Contains(output, "::prefixed") {
		t.Errorf("the secret name or the prefixed role is in the output:\n%s", output)
	}
	p.Pulumi("stack", "import", "--file", "state.json")
	p.WantPlan()
	p.Run(check, "dev").Exits(0)
	p.Pulumi("refresh", "--yes", "--skip-preview")
	p.WantPlan()
}

func TestOnlyAFromDefaultNeedsListing(t *testing.T) {
	p := deployed(t, `
role: {type: "aws:iam/role:Role"}
reports: {type: "aws:athena/database:Database"}`)
	p.Damage(func(d *harness.Deployment) {
		d.Unlist("role", "name")
		d.Unlist("reports", "name")
	})
	p.WantPlan("replace reports")
	p.Doctor("scan", "--stack", "dev").Exits(0).Says("0 errors, 1 warning, 2 notes", "::reports")
	for _, command := range p.WantCauses("autoname-missing state-damage reports")[0].Commands {
		p.Follow(command)
	}
	p.WantPlan()
}

func TestAStaleNameIsReplacedByTheTrueOne(t *testing.T) {
	p := deployed(t, roleAndUser)
	p.Damage(func(d *harness.Deployment) { d.Find("role").Inputs["name"] = "role-0000000" })
	p.Doctor("scan", "--stack", "dev").Exits(0).Says("warning autoname-stale")
	p.Follow(p.WantCauses("autoname-missing state-damage role > invoke")[0].Commands[0])
	p.WantPlan()
}

func TestAPreviewSettlesANamingPattern(t *testing.T) {
	t.Parallel()
	p := harness.New(t)
	p.Pulumi("config", "set", "--path", "pulumi:autonaming.pattern", "acme-${alphanum(5)}")
	p.Deploy(roleAndUser + `
fixed: {type: "aws:iam/role:Role", properties: {name: my-name}}`)
	p.Damage(func(d *harness.Deployment) {
		d.Lose("role", "name")
		d.Lose("fixed", "name")
	})
	p.Doctor("scan", "--stack", "dev").Exits(0).Says("0 errors, 2 warnings")
	p.Write("preview.json", p.Pulumi("preview", "--json").Stdout)
	p.Doctor("scan", "--stack", "dev", "--preview", "preview.json").Exits(1).
		Says("1 error, 1 warning", "catalog, preview")
	p.Doctor("fix", "--stack", "dev", "--preview", "preview.json", "--write", "--yes").Exits(0)
	p.WantPlan()
}

func TestEveryKindOfInputGivesAnExportThatImports(t *testing.T) {
	p := deployed(t, roleAndUser+`
secret: {type: "aws:iam/role:Role", properties: {note: {"fn::secret": hush}}}`)
	p.Env = append(p.Env, "PULUMI_DIY_BACKEND_GZIP=true")
	p.Damage(loseRoleName)
	compressed, err := os.ReadFile(p.Checkpoint() + ".gz")
	p.Must(err)
	p.Write("checkpoint.json.gz", string(compressed))
	p.Write("plain.json", "warning: a new version is available\n"+p.Pulumi("stack", "export", "--show-secrets").Stdout)
	for _, file := range []string{"checkpoint.json.gz", "plain.json"} {
		p.Run("pulumi", "stack", "import", "--file", file).Exits(1)
		imported := p.Paste(p.Doctor("fix", file, "-o", "out.json").Exits(0).Lines().Next()[0]).Exits(0)
		p.Pulumi("stack", "import", "--file", "out.json")
		p.WantPlan()
		p.Paste(imported.Lines().Undo()[0]).Exits(0)
		p.WantPlan("replace role", "replace invoke")
	}
	if backups, _ := filepath.Glob(filepath.Join(p.Dir, "out.json.*.bak")); len(backups) != 1 {
		t.Errorf("the backups of out.json are %q, want one", backups)
	}
}
