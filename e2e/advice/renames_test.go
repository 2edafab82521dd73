package advice

import (
	"regexp"
	"slices"
	"strings"
)

var aliasOption = regexp.MustCompile(`aliases: \[.*?\]`)

// useAlias puts the advice's option in the place that the program holds for it with an ignoreChanges.
var useAlias = Way{Name: "alias", Take: func(u *User) {
	u.Edit("ignoreChanges: [alias]", aliasOption.FindString(strings.Join(u.Advice, " ")))
}}

// renamedTo is an Arrange that sets the program.
func renamedTo(program string) func(*project) { return func(p *project) { p.Program(program) } }

const family = `
owner: {type: "aws:s3/bucketV2:BucketV2", properties: {note: owner}}
child: {type: "aws:iam/role:Role", properties: {note: child}, options: {parent: "${owner}"}}`

// attached has a role with a fixed name, and an attachment, whose create succeeds although it exists.
const attached = `
role: {type: "aws:iam/role:Role", properties: {name: fixed, note: old}, options: {}}
tie: {type: "aws:iam/rolePolicyAttachment:RolePolicyAttachment", properties: {role: "${role.name}", policyArn: p},
  options: {}}`

const newGroup = `
group: {type: "lab:index:Group"}`

// stores returns a program of resources that refer to each other's generated names.
func stores(prefix, options string) string {
	return strings.NewReplacer("PREFIX", prefix, "OPTIONS", options).Replace(`
logs: {type: "aws:s3/bucket:Bucket", name: PREFIXlogs, options: {OPTIONS}}
backups: {type: "aws:s3/bucket:Bucket", name: PREFIXbackups, options: {OPTIONS}}
orders: {type: "aws:athena/database:Database", name: PREFIXorders, properties: {target: "${logs.bucket}"},
  options: {OPTIONS}}`)
}

// aliasOf returns the printed option that holds a text.
func aliasOf(u *User, text string) string {
	u.Helper()
	options := aliasOption.FindAllString(strings.Join(u.Advice, " "), -1)
	i := slices.IndexFunc(options, func(option string) bool { return strings.Contains(option, text) })
	if i < 0 {
		u.Fatalf("no alias has %s", text)
	}
	return options[i]
}

// useEachAlias is useAlias for the resources of stores, in their order.
var useEachAlias = Way{Name: "aliases", Take: func(u *User) {
	for _, name := range []string{"logs", "backups", "orders"} {
		option := aliasOf(u, "::"+name+`"`)
		u.Write("Pulumi.yaml", strings.Replace(u.Read("Pulumi.yaml"), "ignoreChanges: [alias]", option, 1))
	}
}}

var renames = []Scenario{
	{
		Cause: "renamed", Name: "name", Program: shop,
		Arrange: edit(`role: {type: "aws:iam/role:Role"}`,
			`worker: {type: "aws:iam/role:Role", options: {ignoreChanges: [alias]}}`, "${role.", "${worker."),
		Ways: []Way{{}, useAlias},
	},
	{
		Cause: "renamed", Name: "two", Program: shop, Forms: []Form{Live, Export, Checkpoint, NoState},
		Arrange: edit("role: {", "worker: {", "${role.", "${worker.", "assets:", "files:"),
	},
	{
		Cause: "renamed", Name: "type and parent", Program: groupAndBucket,
		Arrange: edit(`bucket:Bucket"`, `bucketV2:BucketV2", options: {parent: "${group}", ignoreChanges: [alias]}`),
		Ways:    []Way{{}, useAlias},
	},
	{
		Cause: "renamed", Name: "into a new component", Program: shop,
		Arrange: edit(assetsLine, `group: {type: "lab:index:Group"}
  assets: {type: "aws:s3/bucket:Bucket", options: {parent: "${group}", ignoreChanges: [alias]}}`),
		Ways: []Way{{}, useAlias},
	},
	{
		Cause: "renamed", Name: "one move", Program: stores("", ""), Forms: []Form{Live, Export, NoState},
		Arrange: renamedTo(newGroup + stores("group-", `parent: "${group}", ignoreChanges: [alias]`)),
		Ways:    []Way{{}, useEachAlias},
	},
	{
		Cause: "removed", Name: "moved and changed", Program: shop,
		Arrange: edit(assetsLine, `group: {type: "lab:index:Group"}
  assets: {type: "aws:s3/bucket:Bucket", properties: {note: new},
    options: {parent: "${group}", ignoreChanges: [alias]}}`),
		Ways: []Way{useAlias},
	},
	{
		Cause: "renamed", Name: "same object", Program: attached,
		Arrange: edit("role: {", "worker: {", "${role.", "${worker.", "note: old}", "note: new}", "tie:", "bond:",
			"options: {}", "options: {ignoreChanges: [alias]}"),
		Ways: []Way{{Name: "commands"}, {Name: "aliases", Take: func(u *User) {
			u.Answer.Says("hazard same-object")
			u.Edit("new}, options: {ignoreChanges: [alias]", "new}, options: {"+aliasOf(u, `"role"`),
				"ignoreChanges: [alias]", aliasOf(u, `"tie"`))
		}}},
	},
	{
		Cause: "renamed", Name: "a parent's type and its child's name", Program: family, Forms: []Form{Checkpoint},
		Arrange: edit("bucketV2:BucketV2", "bucket:Bucket", "child: {", "heir: {"),
		Ways: []Way{{}, {Name: "from the JSON", Take: func(u *User) {
			u.Follow(u.Doctor("explain", "planned.json", "--state", u.Checkpoint(), "--format", "json").JSONCommands())
		}}},
	},
	{
		Cause: "renamed", Name: "a parent's type and its child's name, by aliases", Program: family,
		Arrange: edit("bucketV2:BucketV2", "bucket:Bucket", "child: {", "heir: {"),
		Ways: []Way{{Name: "commands"}, {Name: "aliases", Take: func(u *User) {
			aliases := aliasOption.FindAllString(strings.Join(u.Advice, " "), -1)
			u.Edit("{note: owner}", "{note: owner}, options: {"+aliases[0]+"}", "{parent:", "{"+aliases[1]+", parent:")
		}}},
	},
	{
		Cause: "renamed", Name: "under a parent that is renamed", Program: family,
		Arrange: renamedTo(`
heir: {type: "aws:iam/role:Role", properties: {note: child}}
owner: {type: "aws:s3/bucketV2:BucketV2", properties: {note: owner}, options: {parent: "${heir}"}}`),
	},
}
