package advice

import "strings"

const (
	assetsLine = `assets: {type: "aws:s3/bucket:Bucket"}`
	// The echo of source is unknown while its note changes.
	source = `
source: {type: "aws:eks/cluster:Cluster", properties: {note: first, source: us-east-2}}`
)

// changeProgram is a way that prose describes.
func changeProgram(name, says string, edits ...string) Way {
	return Way{Name: name, Take: func(u *User) {
		u.Says(says)
		u.Edit(edits...)
	}}
}

var causes = []Scenario{
	{
		Cause: "removed", Program: shop, Arrange: edit(assetsLine, "# gone"), Forms: []Form{Live, Export},
		Ways: []Way{
			{Outcome: outcome{Abandoned: one("assets")}},
			changeProgram("put it back", "put it back in the program", "# gone", assetsLine),
		},
	},
	{
		Cause: "removed", Name: "with its child", Program: parentOfType("aws:iam/role:Role") + "\n" + assetsLine,
		Arrange: func(p *project) { p.Program(assetsLine) },
		Ways:    []Way{{Outcome: outcome{Abandoned: []string{"owner", "child"}}}},
	},
	{
		Cause: "removed", Name: "a component", Program: nested + "\n" + firstRole,
		Arrange: func(p *project) { p.Program(firstRole) },
		Ways:    []Way{{Outcome: outcome{Abandoned: one("assets")}}},
	},
	{
		Cause: "tainted", Program: shop, Forms: []Form{Live, Export},
		Arrange: func(p *project) { p.Pulumi("state", "taint", "--yes", urnPrefix+"aws:iam/role:Role::role") },
	},
	{
		Cause: "triggered", Program: fixedRole("", "replacementTrigger: one"), Arrange: edit("r: one", "r: two"),
		Ways: []Way{changeProgram("old value", "give the trigger its old value", "r: two", "r: one")},
	},
	{
		Cause: "property-changed", Program: fixedRole("target: one", ""), Arrange: edit("t: one", "t: two"),
		Ways: []Way{
			changeProgram("old value", "give it its old value", "t: two", "t: one"),
			changeProgram("ignore", "list it in ignoreChanges", "options: {", "options: {ignoreChanges: [target]"),
		},
	},
	{
		Cause: "property-changed", Name: "unknown", Arrange: edit("first", "second"),
		Program: source + `
far: {type: "aws:lambda/permission:Permission", properties: {target: "${source.echo}"}}`,
	},
	{
		Cause: "provider-changed", Program: managedInTheEast("aws:eks/cluster:Cluster"),
		Arrange: edit("us-east-2", "us-west-2"),
		Ways:    []Way{changeProgram("old settings", "give the provider its old settings", "us-west-2", "us-east-2")},
	},
	{
		Cause: "unexplained", Program: shop,
		Ask: func(p *project) result {
			forced := p.Pulumi("preview", "--json", "--replace", urnPrefix+"aws:s3/bucket:Bucket::assets")
			// A provider may ask for a replacement because of anything.
			p.Write("forced.json", replaceAll(p, forced.Stdout, "\"id\"\n", "\"mood\"\n"))
			return p.Doctor("explain", "forced.json")
		},
		Ways: []Way{{Take: func(u *User) {
			if shown := u.Steps()[0].Stdout; !strings.Contains(shown, "(dev)") {
				u.Errorf("the preview is not that of dev:\n%s", shown)
			}
		}}},
	},
}
