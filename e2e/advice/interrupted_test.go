package advice

import (
	"slices"
	"strings"
)

// kill is an Arrange that kills the update to a program, and then removes its lock.
func kill(program string, faults ...string) func(*project) {
	return func(p *project) {
		p.Program(program)
		p.KillUpdate(faults...)
		p.Pulumi("cancel", "--yes")
	}
}

func steps(u *User) { u.Steps() }

func fixedRole(properties, options string) string {
	return `role: {type: "aws:iam/role:Role", properties: {` + properties + `}, options: {` + options + `}}`
}

// deleteTheNewRole follows the advice for a create that an import cannot adopt.
func deleteTheNewRole(u *User) {
	u.Says("delete")
	u.DeleteByHand(u.Object("second"))
	u.Steps()
}

var interrupted = []Scenario{
	{
		Check: "pending-operation", Name: "create", Program: shop, Forms: everyForm,
		Arrange: kill(shop+"\n"+`flour: {type: "aws:s3/bucket:Bucket"}`, "create hangs-after flour"),
		Ways:    []Way{{Take: steps}},
	},
	{
		Check: "pending-operation", Name: "creates in a first update",
		Arrange: kill(`
east: {type: "pulumi:providers:aws", properties: {region: us-east-2}}
group: {type: "lab:index:Group"}
guarded: {type: "aws:iam/role:Role", options: {protect: true, dependsOn: ["${east}", "${group}"]}}
reports: {type: "aws:athena/database:Database", options: {parent: "${group}", provider: "${east}"}}
prefixed: {type: "aws:s3/bucket:Bucket", properties: {bucketPrefix: made-, note: {"fn::secret": hush}}}`,
			"create hangs-after guarded", "create hangs-after reports", "create hangs-after made-"),
		Ways: []Way{{Take: func(u *User) {
			u.Steps("ITS-ID", u.Object("made-").ID)
			if d := u.Stored(u.Checkpoint()); !d.Find("guarded").Protect || d.Find("reports").Protect {
				u.Error("the imports did not keep which resource is protected")
			}
			up(u.Project) // a generated name must also survive the update after this one
		}}, {Name: "from the JSON", Take: func(u *User) {
			commands := u.Doctor("scan", "--stack", "dev", "--format", "json").JSONCommands()
			commands = commands[:len(commands)-1] // the last is that of the note on the provider's version
			u.Follow(commands, "ITS-ID", u.Object("made-").ID)
		}}},
	},
	{
		Check: "pending-operation", Name: "a create that made nothing, and an update",
		Program: fixedRole("note: a", ""),
		Arrange: kill(fixedRole("note: b", "")+"\n"+`flour: {type: "aws:s3/bucket:Bucket"}`,
			"create hangs flour", "update hangs-after role"),
		Ways: []Way{{Outcome: outcome{Created: one("flour")}, Take: func(u *User) {
			u.Says("Skip the import of one that does not exist")
			lines := u.Advice.Steps()
			isImport := func(line string) bool { return strings.HasPrefix(line, "pulumi import") }
			u.Once(lines[slices.IndexFunc(lines, isImport)]).Exits(1).Says("does not exist")
			u.Follow(slices.DeleteFunc(lines, isImport))
		}}},
	},
	{
		Check: "pending-operation", Name: "the create of a replacement", Program: prefixedRole,
		Arrange: kill(fixedRole("namePrefix: second", ""), "create hangs-after second"),
		Ways:    []Way{{Take: deleteTheNewRole, Outcome: outcome{Created: one("second"), Deleted: one("first")}}},
	},
	{
		Check: "pending-operation", Name: "the create after a delete", Program: fixedRole("name: second", ""),
		Arrange: kill(fixedRole("name: second, path: /moved", "deleteBeforeReplace: true"),
			"create hangs-after second"),
		Ways: []Way{{Take: deleteTheNewRole, Outcome: outcome{Created: one("second")}}},
	},
	{
		Check: "pending-operation", Name: "a create that is adopted already", Program: shop,
		Arrange: func(p *project) {
			kill(shop+"\n"+`flour: {type: "aws:s3/bucket:Bucket"}`, "create hangs-after flour")(p)
			adopt(p, "dev", "aws:s3/bucket:Bucket", "flour", p.Object("flour").ID)
		},
		Ways: []Way{{Take: func(u *User) {
			u.Says("the state has this object already")
			u.Steps()
		}}},
	},
	{
		Check: "pending-operation", Name: "delete", Program: shop,
		Arrange: kill(fixedRole("", "")+"\n"+`assets: {type: "aws:s3/bucket:Bucket"}`, "delete hangs-after invoke"),
		Ways:    []Way{{Take: steps}},
	},
}
