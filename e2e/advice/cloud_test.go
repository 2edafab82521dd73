package advice

import (
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

// The scenarios prove nothing unless the provider remembers its objects, and the judge sees each kind of harm.
func TestTheJudgeSeesHarm(t *testing.T) {
	t.Parallel()
	const program = `
east: {type: "pulumi:providers:aws", properties: {region: us-east-2}}
assets: {type: "aws:s3/bucketV2:BucketV2", options: {provider: "${east}"}}`
	base := harness.NewQuick(t, nil)
	base.Deploy(program)
	name := base.Object("assets").ID
	up := func(p *harness.Project) { p.Pulumi("up", "--yes", "--skip-preview") }
	for want, harm := range map[string]func(*harness.Project){
		name + " was deleted": func(p *harness.Project) {
			p.Damage(func(d *harness.Deployment) { d.Lose("assets", "bucket") })
			up(p)
		},
		" was created": func(p *harness.Project) {
			p.DeleteByHand(p.Object(name))
			p.Pulumi("up", "--yes", "--skip-preview", "--refresh")
		},
		name + " was left untracked": func(p *harness.Project) {
			p.Damage(func(d *harness.Deployment) { d.Find("east").Inputs["region"] = "eu-west-1" })
			p.Pulumi("refresh", "--yes", "--skip-preview")
		},
		"2 entries manage": func(p *harness.Project) {
			p.Program(program + "\n" + `twin: {type: "aws:s3/bucket:Bucket", properties: {bucket: ` + name + `}}`)
			p.TryPulumi("up", "--yes", "--skip-preview").Exits(1).Says("already exists")
			p.Pulumi("import", "aws:s3/bucket:Bucket", "twin", name, "--yes", "--skip-preview", "--generate-code=false",
				"--provider", string(p.Stored(p.Checkpoint()).Find("east").URN))
		},
		"::assets does not exist": func(p *harness.Project) { p.DeleteByHand(p.Object(name)) },
	} {
		t.Run(strings.TrimPrefix(want, name), func(t *testing.T) {
			t.Parallel()
			p := base.Fork(t)
			watch := p.Watch()
			if got := watch.Harm(harness.Outcome{}); got != nil {
				t.Fatalf("the judge sees %q before anything was done", got)
			}
			harm(p)
			if got := strings.Join(watch.Harm(harness.Outcome{}), "\n"); !strings.Contains(got, want) {
				t.Errorf("the judge sees %q, want %q", got, want)
			}
		})
	}
}
