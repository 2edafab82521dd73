package advice

import (
	"os"
	"path/filepath"
	"time"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func lockFile(p *project, stack string) string {
	return filepath.Join(p.Backend, ".pulumi", "locks", "organization", "shop", stack, "1.json")
}

func lock(p *project, stack string, since time.Time) {
	p.Must(os.MkdirAll(filepath.Dir(lockFile(p, stack)), 0o700))
	holder := statetest.Map{"pid": 1, "username": "ci", "hostname": "runner", "timestamp": since}
	p.Must(os.WriteFile(lockFile(p, stack), statetest.Encode(holder), 0o600))
}

// cancelOnlyDev runs a way while an update holds the selected stack's lock.
func cancelOnlyDev(name string, take func(*User)) Way {
	return Way{Name: name, Take: func(u *User) {
		lock(u.Project, OtherStack, time.Now())
		take(u)
		u.Must(os.Remove(lockFile(u.Project, OtherStack)))
	}}
}

func history(p *project) result { return p.Doctor("history", p.Backend, "--stack", "dev") }

func refresh(p *project) { p.Pulumi("refresh", "--yes", "--skip-preview") }

const withKeys = `
ci: {type: "pulumi:providers:aws", properties: {accessKey: {"fn::secret": SHARED}}}
role: {type: "aws:iam/role:Role", options: {provider: "${ci}"}}
assets: {type: "aws:s3/bucket:Bucket", properties: {target: "${role.arn}"}, options: {provider: "${ci}"}}`

const (
	beforeTheMove = `
own: {type: "pulumi:providers:aws"}
assets: {type: "aws:s3/bucketV2:BucketV2", options: {protect: true}}`
	afterTheMove = `
own: {type: "pulumi:providers:aws"}
files:
  type: aws:s3/bucket:Bucket
  options: {protect: true, provider: "${own}", aliases: ["` + urnPrefix + `aws:s3/bucketV2:BucketV2::assets"]}`
)

// surroundings has the advice that takes more than a state: a backend's locks, names and history.
var surroundings = []Scenario{
	{
		Check: "lock-stale", Program: shop,
		Arrange: func(p *project) { lock(p, "dev", time.Now().Add(-48*time.Hour)) },
		Ask:     func(p *project) result { return p.Doctor("scan", p.Backend) },
		Ways:    []Way{cancelOnlyDev("as printed", steps)},
	},
	{
		Check: "lock-held", Program: shop, Forms: []Form{Live, Checkpoint},
		Arrange: func(p *project) { lock(p, "dev", time.Now()) },
		Ways: []Way{cancelOnlyDev("once it has ended", func(u *User) {
			u.Follow(u.Once(u.Quoted("stack-doctor recover")).Exits(1).Lines().Quoted()[:1])
		})},
	},
	{
		Check: "checkpoint-unreadable", Program: shop, Forms: []Form{Checkpoint},
		Arrange: func(p *project) { p.Must(os.WriteFile(p.Checkpoint(), []byte(p.Export()), 0o600)) },
	},
	{
		Check: "stack-mismatch", Program: shop, Forms: []Form{Live, Checkpoint},
		Arrange: func(p *project) {
			export := replaceAll(p, p.Export(), "::shop::", "::net::")
			p.Write("net.json", replaceAll(p, export, "::shop-dev", "::net-dev"))
			p.Pulumi("stack", "import", "--file", "net.json")
		},
		Ways: []Way{{Take: steps}},
	},
	{
		Name: "history of a refresh in another account", Program: withKeys, Ask: history,
		Arrange: func(p *project) {
			p.SetKey("SHARED", harness.Key{Account: "222222222222"})
			refresh(p)
			p.SetKey("SHARED", harness.Key{})
		},
		Ways: []Way{{Undo: true}},
	},
	{
		Name: "history of a lost name", Program: shop, Ask: history,
		Arrange: func(p *project) {
			loseName(p)
			refresh(p)
		},
		Ways: []Way{
			{Name: "restore", Take: func(u *User) { u.Follow(u.Advice.After("from the checkpoint before")) }},
			{Name: "fix", Take: func(u *User) { u.Follow(u.Advice.After("try that before a restore")) }},
		},
	},
	{
		Name: "history of a new name, type and provider", Program: beforeTheMove, Ask: history,
		Arrange: func(p *project) { p.Deploy(afterTheMove) },
		Ways: []Way{{Take: func(u *User) {
			if commands := u.Advice.Commands(); commands != nil {
				u.Errorf("history takes a rename for a loss: %q", commands)
			}
			u.Doctor("restore", "--from", Older, "--name", "assets", "--stack", "dev", "--write", "--yes").Exits(2)
		}}},
	},
}
