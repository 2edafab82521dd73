package advice

import (
	"regexp"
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
		Ways: []Way{useAlias},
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
