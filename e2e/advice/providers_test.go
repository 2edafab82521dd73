package advice

import (
	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

const (
	temporaryKeys = `accessKey: {"fn::secret": TEMPORARY}, secretKey: {"fn::secret": s3cr3t}, ` +
		`token: {"fn::secret": t0k3n}`
	threeRegions = `
east: {type: "pulumi:providers:aws", properties: {region: us-east-2}}
twin: {type: "pulumi:providers:aws", properties: {region: us-east-2}}
west: {type: "pulumi:providers:aws", properties: {region: us-west-2}}
main: {type: "aws:eks/cluster:Cluster", options: {provider: "${east}"}}`
)

func useProvider(name string) Way {
	return Way{Option: "use " + name, Take: func(u *User) {
		u.Option()
		u.Edit("${east}", "${"+name+"}")
	}}
}

var providers = []Scenario{
	{
		Check: "provider-missing", Name: "under another ID", Program: shop,
		Arrange: corrupt(func(d *deployment) { d.Find("default").ID = "another" }),
	},
	{
		Check: "provider-missing", Name: "one could be meant", Program: threeRegions, Arrange: drop("east"),
		Ways: []Way{{}, {Option: bringBack}},
	},
	{
		Check: "provider-missing", Name: "several could be meant", Arrange: drop("east"),
		Program: threeRegions + "\n" + `triplet: {type: "pulumi:providers:aws", properties: {region: us-east-2}}`,
		Ways:    []Way{useProvider("twin"), useProvider("triplet"), {Option: bringBack}},
	},
	{
		Check: "provider-missing", Name: "only another region is left", Arrange: drop("east"),
		Program: managedInTheEast("aws:eks/cluster:Cluster") + `
west: {type: "pulumi:providers:aws", properties: {region: us-west-2}}`,
		Ways: []Way{{Option: bringBack}, {
			Option: "name a provider", Outcome: outcome{Created: one("main"), Abandoned: one("main")},
			Take: func(u *User) {
				u.Says("With the wrong one, a refresh drops them from the state")
				u.Option("PROVIDER", "west")[0].Says("A refresh may drop them")
			},
		}},
	},
	{
		Check: "provider-credentials", Name: "temporary keys",
		Program: `
ci: {type: "pulumi:providers:aws", properties: {region: eu-west-1, ` + temporaryKeys + `}}
main: {type: "aws:eks/cluster:Cluster", options: {provider: "${ci}", protect: true}}`,
		Arrange: func(p *project) {
			p.SetKey("TEMPORARY", harness.Key{Token: "t0k3n", Expired: true})
			p.TryPulumi("refresh", "--yes", "--skip-preview").Exits(1).Says("ExpiredToken")
		},
		Ways: []Way{{Option: "use credentials from the environment", Take: func(u *User) {
			u.Says("Give the provider its credentials through the environment")
			u.Edit(", "+temporaryKeys, "")
			u.Option()
		}}},
	},
	{
		Check: "provider-unused", Ask: AskVerbosely,
		Program: shop + "\n" + `idle: {type: "pulumi:providers:aws", options: {protect: true}}`,
		Ways: []Way{{Option: "remove it from the state", Take: func(u *User) {
			u.Program(shop)
			u.Option()
		}}},
	},
	{
		Check: "provider-unversioned", Ask: AskVerbosely, Program: managedInTheEast("aws:eks/cluster:Cluster"),
		Ways: []Way{
			{Name: "in the program", Take: func(u *User) {
				u.Edit("{region: us-east-2}", "{region: us-east-2}, options: {version: 7.0.0}")
				up(u.Project)
			}},
			{Option: "record its version", Take: func(u *User) { u.Option("VERSION", "7.0.0") }},
		},
	},
	{
		Check: "provider-unversioned", Name: "a default provider", Ask: AskVerbosely,
		Program: `role: {type: "aws:iam/role:Role"}`,
		Ways:    []Way{{Option: "record its version", Take: func(u *User) { u.Option("VERSION", "7.0.0") }}},
	},
	{
		Check: "provider-versions", Ask: AskVerbosely,
		Program: `
role: {type: "aws:iam/role:Role", options: {version: 6.1.0}}
assets: {type: "aws:s3/bucket:Bucket", options: {version: 7.0.0}}`,
		Ways: []Way{{Option: "use one version", Take: func(u *User) {
			u.Option("VERSION", "7.0.0")
			u.Edit("6.1.0", "7.0.0")
		}}},
	},
}
