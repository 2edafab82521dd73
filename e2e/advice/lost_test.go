package advice

import (
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

const bringBack = "bring it back from an older state"

const bringBothBack = "bring the 2 missing resources back"

func drop(names ...string) func(*project) {
	return corrupt(func(d *deployment) {
		for _, name := range names {
			d.Drop(name)
		}
	})
}

// In twoRoles, one role depends on the other, so restoring them one at a time could drop a link.
const twoRoles = shop + `
second: {type: "aws:iam/role:Role", options: {dependsOn: ["${role}"]}}
call: {type: "aws:lambda/permission:Permission", properties: {target: "${second.name}"}}`

const twoParents = `
first: {type: "aws:iam/role:Role"}
second: {type: "aws:iam/role:Role"}
assets: {type: "aws:s3/bucket:Bucket", options: {parent: "${first}"}}
logs: {type: "aws:s3/bucket:Bucket", options: {parent: "${second}"}}`

func parentOfType(token string) string {
	return `
owner: {type: "` + token + `"}
child: {type: "aws:s3/bucket:Bucket", options: {parent: "${owner}"}}`
}

// placeholder puts a component where a custom resource was, against the advice, to show that what it warns of is true.
var placeholder = Way{
	Name: "placeholder", Outcome: outcome{Created: one("owner"), Abandoned: one("owner")},
	Take: func(u *User) {
		u.Says("the next update creates it a second time")
		u.Next()
	},
}

var lostEntries = []Scenario{
	{Check: "parent-missing", Name: "component", Program: nested, Arrange: drop("inner")},
	{Check: "parent-missing", Name: "root", Program: shop, Arrange: drop("shop-dev")},
	{
		Check: "parent-missing", Name: "custom", Program: parentOfType("aws:iam/role:Role"), Arrange: drop("owner"),
		Ways: []Way{{Option: bringBack}, placeholder},
	},
	{
		Check: "parent-missing", Name: "custom and in no catalog", Arrange: drop("owner"),
		Program: parentOfType("github:index/repository:Repository"),
		Ways:    []Way{{Option: bringBack, Take: restoreAfterPlainFix}, placeholder},
	},
	{
		Check: "parent-missing", Name: "several", Program: twoParents, Arrange: drop("first", "second"),
		Ways: []Way{{Option: bringBothBack}, {Name: "placeholders, then the restore", Take: func(u *User) {
			dryRun := u.Once(u.Answer.Lines().After("Next, ")[0])
			fixed := u.Once(dryRun.Lines().After("This was a dry run")[0]).Exits(0)
			u.Follow(fixed.Lines().Option(bringBothBack))
		}}},
	},
	{
		Check: "dependency-missing", Name: "several", Program: twoRoles, Arrange: drop("role", "second"),
		Ways: []Way{{Option: bringBothBack}, {Name: "fix, then the restore that it prints", Take: func(u *User) {
			u.Follow(fixAsScanSays(u).Says("drops the links to 2 missing").Lines().Option(bringBothBack))
		}}},
	},
	{
		Check: "dependency-missing", Name: "leftover", Program: shop,
		Arrange: corrupt(func(d *deployment) {
			r, gone := d.Find("invoke"), resource.URN(urnPrefix+"lab:index:Group::gone")
			r.Dependencies, r.DeletedWith = append(r.Dependencies, gone), gone
		}),
		Ways: []Way{{}, {Option: bringBack, Take: restoreFindsNothing}},
	},
	{
		Check: "dependency-missing", Name: "the program still has it", Program: shop, Arrange: drop("role"),
		Ways: []Way{
			{Option: bringBack},
			// What fix prints last is the restore, unless the user knows better.
			{Name: "fix, then the restore that it prints", Take: func(u *User) { restoreAfter(u, fixAsScanSays(u)) }},
			{Name: "fix with verify", Take: func(u *User) {
				fixed := u.Doctor("fix", "--stack", "dev", "--write", "--yes", "--verify").Exits(1)
				u.Follow(fixed.Says("Do not update the stack yet").Lines().After("bring their entries back"))
			}},
			{
				Name:    "fix alone",
				Outcome: outcome{Created: []string{"role", "invoke"}, Deleted: one("invoke"), Abandoned: one("role")},
				Take: func(u *User) {
					fixAsScanSays(u).Says("creates it a second time, and may replace whatever takes an input from it")
				},
			},
		},
	},
	{
		Check: "id-missing", Name: "in the outputs", Program: shop,
		Arrange: corrupt(func(d *deployment) { d.Find("role").ID = "" }),
		Ways: []Way{
			{},
			{Option: "take the entry from an older state"},
			forgetGoneRole,
		},
	},
	{
		Check: "id-missing", Name: "nowhere", Program: shop,
		Arrange: corrupt(func(d *deployment) {
			d.Find("role").ID = ""
			delete(d.Find("role").Outputs, "id")
		}),
		Ways: []Way{
			{Name: "put it in", Take: func(u *User) { u.Steps("ITS-ID", u.Object("role").ID) }},
			{Option: "take the entry from an older state"},
			forgetGoneRole,
		},
	},
}

var forgetGoneRole = Way{
	Option: "forget it", Outcome: outcome{Created: []string{"role", "invoke"}, Deleted: one("invoke")},
	Take: func(u *User) {
		u.Says("if its object is gone")
		u.DeleteByHand(u.Object("role"))
		u.Option()
	},
}

// restoreAfterPlainFix shows that a fix without --include-review leaves the parent to the restore.
func restoreAfterPlainFix(u *User) {
	u.Doctor("fix", "--stack", "dev", "--write", "--yes").Exits(1).Says("0 fixes")
	u.Option()
}

func fixAsScanSays(u *User) result {
	return u.Once(u.Answer.Lines().After("Next, ")[0]).Exits(0)
}

func restoreAfter(u *User, fixed result) { u.Follow(fixed.Lines().Option(bringBack)) }

// restoreFindsNothing shows that the option does no harm where the link is a leftover.
func restoreFindsNothing(u *User) {
	u.Once(u.Advice.Option(bringBack)[0]).Exits(2)
	fixAsScanSays(u)
}
