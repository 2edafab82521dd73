package engine

import (
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

const chain = roleAndUser + `
reports: {type: "aws:athena/database:Database", properties: {target: "${invoke.arn}"}}
assets: {type: "aws:s3/bucket:Bucket", properties: {note: "${role.arn}", source: fixed}}`

// answers are the causes that explain finds in each form of one preview. A nil one is like the one before.
type answers struct{ json, diffAndState, diff, progressAndState, progress []string }

func causes(texts ...string) []string { return texts }

// eachAlone is the answer for the chain where nothing shows its links.
func eachAlone(ofRole string) []string {
	return causes(ofRole, "property-changed uncertain invoke", "property-changed uncertain reports")
}

func replacing(pairs ...string) func(*harness.Project) {
	return func(p *harness.Project) {
		p.Write("Pulumi.yaml", strings.NewReplacer(pairs...).Replace(p.Read("Pulumi.yaml")))
	}
}

const roleURN = "urn:pulumi:dev::shop::aws:iam/role:Role::role"

var situations = []struct {
	name, program string
	arrange       func(*harness.Project)
	flags         []string
	want          answers
}{
	{
		name: "a lost name", program: chain,
		arrange: func(p *harness.Project) { p.Damage(loseRoleName) },
		want: answers{
			json:     causes("autoname-missing state-damage role > invoke > reports"),
			progress: eachAlone("property-changed uncertain role"),
		},
	},
	{
		name: "a lost name beside an update", program: `role: {type: "aws:iam/role:Role", properties: {note: a}}`,
		arrange: func(p *harness.Project) {
			p.Damage(loseRoleName)
			replacing("note: a", "note: b")(p)
		},
		want: answers{
			json:     causes("autoname-missing state-damage role"),
			progress: causes("property-changed uncertain role"),
		},
	},
	{
		name: "a changed property", program: strings.Replace(chain, `Role"}`, `Role", properties: {target: one}}`, 1),
		arrange: replacing("target: one", "target: two"),
		want: answers{
			json:             causes("property-changed real role > invoke > reports"),
			progressAndState: causes("property-changed uncertain role > invoke > reports"),
			progress:         eachAlone("property-changed uncertain role"),
		},
	},
	{
		name:    "a name with a commit's hash",
		program: `site: {type: "aws:s3/bucket:Bucket", properties: {bucket: site-a1b2c3d}}`,
		arrange: replacing("a1b2c3d", "9f8e7d6"),
		want: answers{
			json:             causes("property-changed real site"),
			diff:             causes("autoname-missing state-damage site"), // its advice says that the two look alike
			progressAndState: causes("property-changed uncertain site"),
		},
	},
	{
		name: "a taint", program: chain,
		arrange: func(p *harness.Project) { p.Pulumi("state", "taint", "--yes", roleURN) },
		want: answers{
			json:             causes("tainted real role > invoke > reports"),
			diff:             causes("replace-flag uncertain role > invoke > reports"),
			progressAndState: causes("tainted real role > invoke > reports"),
			progress:         eachAlone("tainted real role"),
		},
	},
	{
		name: "--replace", program: chain, flags: []string{"--replace", roleURN},
		want: answers{
			json:             causes("replace-flag real role > invoke > reports"),
			diffAndState:     causes("replace-flag uncertain role > invoke > reports"),
			progressAndState: causes("property-changed uncertain role > invoke > reports"),
			progress:         eachAlone("property-changed uncertain role"),
		},
	},
	{
		name: "another region", program: roleAndUser,
		arrange: func(p *harness.Project) {
			p.Pulumi("config", "set", "aws:region", "eu-west-1")
			p.Deploy(roleAndUser)
			p.Pulumi("config", "set", "aws:region", "eu-north-1")
		},
		want: answers{
			json:             causes("provider-changed real default > invoke > role"),
			progressAndState: causes("provider-changed uncertain default > invoke > role"),
			progress:         causes("provider-changed uncertain provider > invoke > role"),
		},
	},
	{
		name: "a provider's setting", arrange: replacing("us-west-1", "us-west-2"),
		program: `
west: {type: "pulumi:providers:aws", properties: {region: us-west-1}}
pinned: {type: "aws:s3/bucket:Bucket", options: {provider: "${west}"}}`,
		want: answers{
			json:             causes("provider-changed real west > pinned"),
			progressAndState: causes("provider-changed uncertain west > pinned"),
		},
	},
	{
		name: "a value that an update leaves unknown", arrange: replacing("note: a", "note: b"),
		program: `
source: {type: "aws:eks/cluster:Cluster", properties: {note: a, source: fixed}}
far: {type: "aws:lambda/permission:Permission", properties: {target: "${source.echo}"}}`,
		want: answers{
			json: causes("property-changed uncertain far"),
		},
	},
	{
		name: "a rename", program: roleAndUser, arrange: replacing("role: {", "worker: {", "${role.", "${worker."),
		want: answers{
			json:             causes("renamed real role > invoke"),
			progressAndState: causes("renamed uncertain role > invoke"),
			progress:         causes("renamed uncertain role", "property-changed uncertain invoke"),
		},
	},
	{
		name: "a removal", program: chain, arrange: replacing("assets: {", "# {"),
		want: answers{json: causes("removed real assets")},
	},
}

func TestEachFormOfAPreviewGivesWhatItCanProve(t *testing.T) {
	for _, s := range situations {
		t.Run(s.name, func(t *testing.T) {
			p := deployed(t, s.program)
			if s.arrange != nil {
				s.arrange(p)
			}
			p.Write("state.json", p.Export())
			save := func(file string, flags ...string) {
				p.Write(file, p.Pulumi(slices.Concat([]string{"preview"}, flags, s.flags)...).Stdout)
			}
			save("preview.json", "--json")
			save("diff.txt", "--diff")
			save("progress.txt")
			var want []string
			check := func(own []string, args ...string) {
				if own != nil {
					want = own
				}
				p.Doctor(append([]string{"explain", "--format", "json"}, args...)...).HasCauses(want...)
			}
			check(s.want.json, "preview.json")
			check(s.want.diffAndState, "diff.txt", "--state", "state.json")
			check(s.want.diff, "diff.txt")
			check(s.want.progressAndState, "progress.txt", "--state", "state.json")
			check(s.want.progress, "progress.txt")
		})
	}
}
