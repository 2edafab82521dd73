package engine

import (
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

const protectedBucket = `logs: {type: "aws:s3/bucketV2:BucketV2", properties: {bucket: logs}, options: {protect: true}}`

func TestAMovedBucketIsNotRestoredBesideItself(t *testing.T) {
	const moved = `properties: {bucket: logs}, options: {protect: true, ` +
		`aliases: ["urn:pulumi:dev::shop::aws:s3/bucketV2:BucketV2::logs"]`
	for name, program := range map[string]string{
		"a new name and provider": `mine: {type: "pulumi:providers:aws"}
audit: {type: "aws:s3/bucketV2:BucketV2", ` + moved + `, provider: "${mine}"}}`,
		"a new type": `logs: {type: "aws:s3/bucket:Bucket", ` + moved + `}}`,
	} {
		t.Run(name, func(t *testing.T) {
			const role = "\n" + `role: {type: "aws:iam/role:Role"}`
			p := deployed(t, protectedBucket+role)
			p.Write("older.json", p.Export())
			watch := p.Watch()
			p.Deploy(program + role)
			history := p.Doctor("history", p.Backend, "--stack", "dev").Exits(0)
			if strings.Contains(history.Stdout, "::logs") {
				t.Fatalf("the bucket was only moved: %s", history)
			}
			p.Doctor("restore", "--from", "older.json", "--stack", "dev", "--write", "--yes").Exits(2).
				Says("is now managed as")

			// What is really lost is still found, and the printed command brings back only that.
			p.Damage(func(d *harness.Deployment) { d.Drop("role") })
			p.Pursue(p.Doctor("history", p.Backend, "--stack", "dev").Exits(0).Lines().
				After("If that was not meant")...)
			watch.Judge(harness.Outcome{})
		})
	}
}

func TestARestoredValueStaysASecretAndProtected(t *testing.T) {
	const program = `logs: {type: "aws:s3/bucket:Bucket", properties: {source: VALUE}, options: {OPTIONS}}`
	with := func(value, options string) string {
		return strings.NewReplacer("VALUE", value, "OPTIONS", options).Replace(program)
	}
	const safeguards = "protect: true, retainOnDelete: true, additionalSecretOutputs: [echo]"
	p := deployed(t, with("hunter2-old", ""))
	p.Write("older.json", p.Export())
	p.Deploy(with(`{"fn::secret": hunter2-new}`, safeguards))
	watch := p.Watch()
	p.Doctor("restore", "--from", "older.json", "--overwrite", "--all", "--stack", "dev", "--write", "--yes").Exits(0)
	if export := p.Export(); strings.Contains(export, "hunter2") {
		t.Errorf("the state has the value in plain text:\n%s", export)
	}
	p.Pulumi("stack", "export", "--show-secrets").Says("hunter2-old")
	if logs := p.Stored(p.Checkpoint()).Find("logs"); !logs.Protect || !logs.RetainOnDelete {
		t.Errorf("protect is %t and retainOnDelete %t", logs.Protect, logs.RetainOnDelete)
	}
	watch.Judge(harness.Outcome{})
}

func TestAPolicyThatIsAttachedTwiceSurvivesTheAdvice(t *testing.T) {
	const attachment = `{type: "aws:iam/rolePolicyAttachment:RolePolicyAttachment", ` +
		`properties: {role: worker, policyArn: read}}`
	const one = "first: " + attachment + "\n" + `user: {type: "aws:iam/role:Role", options: {dependsOn: ["${first}"]}}`
	p := deployed(t, one)
	p.Deploy(one + "\nsecond: " + attachment)
	watch := p.Watch()
	p.Pursue(p.Doctor("scan", "--stack", "dev").Says("detaches both").Lines().After("keep second")...)
	p.Program("second: " + attachment + "\n" + `user: {type: "aws:iam/role:Role", options: {dependsOn: ["${second}"]}}`)
	watch.Judge(harness.Outcome{})
}
