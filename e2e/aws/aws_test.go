package aws

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/advice"
	"github.com/stack-doctor/stack-doctor/e2e/harness"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

const (
	current = "5.100.0"

	policy = `'{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:GetObject","Resource":"*"}]}'`
	trust  = `'{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"sts:AssumeRole",` +
		`"Principal":{"Service":"ec2.amazonaws.com"}}]}'`
	table = `billingMode: PAY_PER_REQUEST, hashKey: id, attributes: [{name: id, type: S}]`
)

// declare returns the line of a program for a resource of one of Terraform's types, such as iam_role.
func declare(name, typ, properties, options string) string {
	var title string
	for word := range strings.SplitSeq(typ, "_") {
		title += strings.ToUpper(word[:1]) + word[1:]
	}
	return fmt.Sprintf("%s: {type: \"aws:index/%s:%s\", properties: {%s}, options: {%s}}\n",
		name, typ[:1]+title[1:], title, properties, options)
}

func up(p *harness.Project) {
	p.Helper()
	p.Pulumi("up", "--yes", "--skip-preview")
}

var named = []struct{ name, typ, properties string }{
	{"worker", "iam_role", "assumeRolePolicy: " + trust},
	{"reader", "iam_policy", "policy: " + policy},
	{"nightly", "cloudwatch_event_rule", `scheduleExpression: "rate(1 day)"`},
	{"banner", "ssm_parameter", "type: String, value: open"},
	{"machine", "iam_instance_profile", ""},
	{"jobs", "sqs_queue", ""},
	{"alerts", "sns_topic", ""},
	{"orders", "dynamodb_table", table},
	{"logs", "cloudwatch_log_group", ""},
	{"images", "ecr_repository", ""},
	{"database", "secretsmanager_secret", ""},
	{"services", "ecs_cluster", ""},
}

func TestLostNamesAreFoundAndRepaired(t *testing.T) {
	program := declare("reads", "iam_role_policy_attachment", `role: "${worker.name}", policyArn: "${reader.arn}"`, "")
	types := "aws_iam_role_policy_attachment"
	for _, r := range named {
		program, types = program+declare(r.name, r.typ, r.properties, ""), types+",aws_"+r.typ
	}
	p := newProject(t, current, types)
	p.Deploy(program)
	watch := p.WatchEntries()
	p.Doctor("scan", "--stack", "dev").Exits(0).Says("0 errors, 0 warnings")

	var causes []string
	p.Corrupt(func(d *harness.Deployment) {
		for _, r := range named {
			d.Lose(r.name, "name")
			cause := "autoname-missing state-damage " + r.name
			if slices.Contains([]string{"worker", "reader"}, r.name) {
				cause += " > reads"
			}
			causes = append(causes, cause)
		}
	})
	p.WantCauses(causes...)
	scan := p.Doctor("scan", "--stack", "dev").Exits(1).Says("12 errors, 0 warnings")
	p.Pursue(scan.Lines().After("Next, ")...)
	p.WantNothingDestroyed()
	p.RefreshAndUpdate()
	watch.WantNoHarm()
}

func TestAnUpgradeDoesNotReplaceACluster(t *testing.T) {
	p := newProject(t, "5.57.0", "aws_eks_cluster")
	p.Deploy(declare("main", "eks_cluster",
		`roleArn: "arn:aws:iam::123456789012:role/eks", vpcConfig: {subnetIds: [subnet-1, subnet-2]}`, ""))
	watch := p.WatchEntries()
	// The bridges of that version's time wrote no delta.
	p.Corrupt(func(d *harness.Deployment) { delete(d.Find("main").Outputs, snapshot.RawStateDelta) })
	p.UseTerraform("aws", current, "--include", "aws_eks_cluster")

	answer := p.Doctor("explain", "--stack", "dev").Exits(1).Says("1. provider-upgraded: state damage",
		"from version 5.57.0 to 5.100.0", "outputs.bootstrapSelfManagedAddons: (absent) => true")
	p.Pursue(answer.Lines().Steps()...)
	p.WantCauses()
	up(p)
	p.RefreshAndUpdate()
	watch.WantNoHarm()
}

func TestAProtectedTableKeepsItsData(t *testing.T) {
	p := newProject(t, current, "aws_dynamodb_table")
	p.Deploy(declare("carts", "dynamodb_table", table, "protect: true"))
	watch, name := p.WatchEntries(), p.Stored(p.Checkpoint()).Find("carts").ID
	dynamoDB(p, "PutItem", fmt.Sprintf(`{"TableName": %q, "Item": {"id": {"S": "flour"}}}`, name))
	p.Corrupt(func(d *harness.Deployment) { d.Lose("carts", "name") })

	answer := p.Doctor("explain", "--stack", "dev").Exits(1).Says("1. autoname-missing", "(holds data, protected)")
	p.Pursue(answer.Lines().Steps()...)
	p.RefreshAndUpdate()
	watch.WantNoHarm()
	if items := dynamoDB(p, "Scan", fmt.Sprintf(`{"TableName": %q}`, name)); !strings.Contains(items, "flour") {
		t.Errorf("the table has %s", items)
	}
}

func TestAnImportedRoleIsNotTakenForDamage(t *testing.T) {
	p := newProject(t, current, "aws_iam_role")
	p.Deploy(declare("auditor", "iam_role", "name: auditor, path: /audit/, assumeRolePolicy: "+trust, ""))
	p.Doctor("edit", "forget", "--name", "auditor", "--stack", "dev", "--write", "--yes").Exits(0)
	advice.Edit(p, "options: {}", "options: {import: auditor}")
	up(p)
	advice.Edit(p, "import: auditor", "")
	watch := p.WatchEntries()
	p.Doctor("scan", "--stack", "dev").Exits(0).Says("0 errors, 0 warnings")
	p.WantCauses()

	advice.Edit(p, "/audit/", "/other/")
	p.WantCauses("property-changed real auditor")
	advice.Edit(p, "/other/", "/audit/")
	p.RefreshAndUpdate()
	watch.WantNoHarm()
}
