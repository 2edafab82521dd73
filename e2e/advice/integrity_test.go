package advice

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

const twoRegions = `
east: {type: "pulumi:providers:aws", properties: {region: us-east-2}}
west: {type: "pulumi:providers:aws", properties: {region: us-west-2}}
main: {type: "aws:eks/cluster:Cluster", properties: {name: main}, options: {provider: "${east}"}}
spare: {type: "aws:eks/cluster:Cluster", properties: {name: main}, options: {provider: "${west}"}}`

// integrity has the states that Pulumi refuses although nothing is lost.
var integrity = []Scenario{
	{
		Check: "manifest-magic", Program: shop,
		Arrange: corrupt(func(d *deployment) { d.Manifest.Magic = "0000" }),
	},
	{
		Check: "resource-order", Program: shop, Forms: everyForm,
		Arrange: corrupt(func(d *deployment) { slices.Reverse(d.Resources) }),
		Ways:    []Way{{Undo: true}},
	},
	{
		Check: "dependency-cycle", Program: shop,
		Arrange: corrupt(func(d *deployment) { d.Find("role").Dependencies = []resource.URN{d.Find("invoke").URN} }),
	},
	{
		Check: "dependency-cycle", Name: "through parents", Program: nested,
		Arrange: corrupt(func(d *deployment) { d.Find("outer").Parent = d.Find("inner").URN }),
		Ways: []Way{{
			Option: "give it another parent",
			Take:   func(u *User) { u.Option("PARENT-URN", urnPrefix+"pulumi:pulumi:Stack::shop-dev") },
		}},
	},
	{
		Check: "urn-duplicate", Name: "repeated", Program: shop,
		Arrange: corrupt(func(d *deployment) { d.Resources = append(d.Resources, *d.Find("role")) }),
	},
	{
		Check: "urn-duplicate", Name: "protected twin", Program: shop,
		Arrange: corrupt(func(d *deployment) {
			twin := *d.Find("role")
			twin.Protect, twin.Modified = true, nil
			d.Resources = append(d.Resources, twin)
		}),
	},
	{
		Check: "urn-duplicate", Name: "two objects",
		Program: `
logs: {type: "aws:s3/bucket:Bucket", properties: {bucket: first}}
twin: {type: "aws:s3/bucket:Bucket", properties: {bucket: second}}`,
		Arrange: corrupt(func(d *deployment) { d.Find("twin").URN = d.Find("logs").URN }),
		Ways:    []Way{keepBucket("first", "second"), keepBucket("second", "first")},
	},
	{
		Check: "urn-duplicate", Name: "one ID in two regions", Program: twoRegions,
		Arrange: corrupt(func(d *deployment) {
			spare := *d.Find("spare")
			d.Drop("spare")
			spare.URN, spare.Modified = d.Find("main").URN, nil
			d.Resources = append(d.Resources, spare)
		}),
		Ways: []Way{keepCluster(0, "east"), keepCluster(1, "west")},
	},
	{
		Check: "format-understated", Program: fixedRole("", "retainOnDelete: true"), Forms: []Form{Export},
		Ask: func(p *project) result {
			p.Write("state.json", replaceAll(p, p.Export(), `"version": 3`, `"version": 1`))
			return p.Doctor("scan", "state.json")
		},
		Ways: []Way{{Take: func(u *User) {
			u.Next()
			u.Doctor("diff", Older, u.Checkpoint()).Exits(0)
		}}},
	},
	{
		Check: "value-flattened", Program: shop,
		Arrange: corrupt(func(d *deployment) { d.Find("role").Inputs["__defaults"] = "System.Object[]" }),
		Ways:    []Way{{Option: bringBack}},
	},
	{
		Check: "secret-null", Forms: []Form{Export},
		Program: `role: {type: "aws:iam/role:Role", properties: {note: {"fn::secret": hush}}}`,
		Ask: func(p *project) result {
			shown := p.Pulumi("stack", "export", "--show-secrets").Stdout
			p.Write("state.json", replaceAll(p, shown, `"\"hush\""`, `"null"`))
			return p.Doctor("scan", "state.json")
		},
		Ways: []Way{{Take: func(u *User) {
			u.Next()
			u.Doctor("diff", Older, "state.json").Exits(0)
		}}},
	},
}

func keepBucket(kept, other string) Way {
	return Way{
		Option: `keep "` + kept, Outcome: outcome{Abandoned: one(other)},
		Take: func(u *User) {
			u.Says("stays in the cloud, untracked")
			u.Option()
			u.Program(`logs: {type: "aws:s3/bucket:Bucket", properties: {bucket: ` + kept + `}}`)
		},
	}
}

// keepCluster takes the nth option, which must keep the cluster of a provider.
func keepCluster(nth int, provider string) Way {
	return Way{
		Name: "keep " + provider, Option: "keep ", Outcome: outcome{Abandoned: one("main")},
		Take: func(u *User) {
			u.Follow(u.Advice.Option(u.Advice.Purposes()[nth]))
			u.Edit("  spare:", "  #", `"${east}"`, `"${`+provider+`}"`)
		},
	}
}
