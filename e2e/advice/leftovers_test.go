package advice

import (
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
)

// failDelete is an Arrange that replaces the role "first", and cannot delete it.
func failDelete(p *project) {
	Edit(p, "first", "second")
	failedUpdate(p, "delete fails first")
}

func failDeleteOfProtected(p *project) {
	failDelete(p)
	p.Corrupt(func(d *deployment) {
		for i := range d.Resources {
			d.Resources[i].Protect = d.Resources[i].Type == "aws:iam/role:Role"
		}
	})
}

// moveProvider is an Arrange that replaces a provider, and fails to replace what it manages.
func moveProvider(p *project) {
	Edit(p, "us-east-2", "us-west-2")
	failedUpdate(p, "create fails main")
}

func managedInTheEast(token string) string {
	return `
east: {type: "pulumi:providers:aws", properties: {region: us-east-2}}
main: {type: "` + token + `", options: {provider: "${east}"}}`
}

func runs(command string) func(*User) { return func(u *User) { u.Prose(command) } }

func unknownAt(change func(*deployment, string)) func(*project) {
	return corrupt(func(d *deployment) { change(d, sig.UnknownStringValue) })
}

var (
	firstRole = fixedRole("name: first", "")
	// The bridge would delete a role with a fixed name before it made the next.
	prefixedRole = fixedRole("namePrefix: first", "")
	keepFirst    = Way{Option: "keep the object, untracked", Outcome: outcome{Abandoned: one("first")}}
	dropFirst    = Way{Name: "update", Take: runs("pulumi up"), Outcome: outcome{Deleted: one("first")}}
)

// leftovers has what an update that failed leaves in the state.
var leftovers = []Scenario{
	{Check: "pending-delete", Program: prefixedRole, Arrange: failDelete, Ways: []Way{keepFirst, dropFirst}},
	{
		Check: "pending-delete", Name: "protected", Program: prefixedRole, Arrange: failDeleteOfProtected,
		Ways: []Way{keepFirst, dropFirst},
	},
	{
		Check: "pending-delete", Name: "a provider was replaced", Arrange: moveProvider,
		Program: managedInTheEast("aws:eks/cluster:Cluster"),
		Ways: []Way{{
			Option: "list those resources", Outcome: outcome{Created: one("main"), Deleted: one("main")},
			Take: func(u *User) { u.Prose("pulumi up --replace", "URN", strings.TrimSpace(u.Option()[0].Stdout)) },
		}},
	},
	{
		Check: "pending-delete", Name: "a provider was replaced by one that reaches the same", Arrange: moveProvider,
		Program: managedInTheEast("aws:iam/role:Role"),
		Ways: []Way{{Take: func(u *User) {
			u.Follow(u.Advice.Option("list those resources"))
			u.Prose("pulumi up --stack")
		}}},
	},
	{
		Cause: "pending-delete", Program: prefixedRole, Arrange: failDelete,
		Ways: []Way{{Outcome: keepFirst.Outcome}},
	},
	{
		Cause: "pending-delete", Name: "protected", Program: prefixedRole, Arrange: failDeleteOfProtected,
		Forms: everyForm,
		Ways:  []Way{{Outcome: keepFirst.Outcome, Undo: true}},
	},
	{
		Cause: "pending-delete", Name: "several", Program: prefixedRole,
		Arrange: func(p *project) {
			failDelete(p)
			Edit(p, "second", "third")
			failedUpdate(p, "delete fails s")
			p.Corrupt(func(d *deployment) { d.Find("role").Protect = true })
		},
		Ways: []Way{{Outcome: outcome{Abandoned: []string{"first", "second"}}}},
	},
	{
		Cause: "pending-delete", Name: "of the live object", Program: shop,
		Arrange: corrupt(func(d *deployment) { markCopy(d, "role") }),
	},
	{
		Check: "pending-replacement", Program: firstRole,
		Arrange: func(p *project) {
			p.Program(fixedRole("name: first, path: /moved", "deleteBeforeReplace: true"))
			failedUpdate(p, "create fails first")
		},
		Ways: []Way{{Take: runs("pulumi up"), Outcome: outcome{Created: one("first")}}},
	},
	{
		Check: "pending-replacement", Name: "an Azure zone with its record",
		Program: `
zone: {type: "azure:dns/zone:Zone", properties: {name: example, target: old}, options: {deleteBeforeReplace: true}}
www:
  type: azure:dns/aRecord:ARecord
  properties: {name: www, zoneName: example}
  options: {dependsOn: ["${zone}"]}`,
		Arrange: func(p *project) {
			Edit(p, "target: old", "target: new")
			failedUpdate(p, "create fails example")
		},
		Ways: []Way{{
			Outcome: outcome{Created: []string{"www", "example"}},
			Take:    func(u *User) { u.Follow([]string{u.Quoted("pulumi refresh"), u.Quoted("pulumi up")}) },
		}},
	},
	{
		Check: "init-errors",
		Arrange: func(p *project) {
			p.Program(firstRole)
			failedUpdate(p, "create fails-after first")
		},
		Ways: []Way{{Take: runs("pulumi up")}},
	},
	{
		Check: "unknown-value", Name: "output", Program: shop,
		Arrange: unknownAt(func(d *deployment, unknown string) { d.Find("role").Outputs["name"] = unknown }),
		Ways:    []Way{{Name: "refresh", Take: runs("pulumi refresh")}, putIn("role")},
	},
	{
		Check: "unknown-value", Name: "input", Program: fixedRole("name: first, note: first", ""),
		Arrange: unknownAt(func(d *deployment, unknown string) { d.Find("role").Inputs["note"] = unknown }),
		Ways:    []Way{{Name: "update", Take: previewAndUpdate}, putIn("first")},
	},
	{
		Check: "unknown-value", Name: "generated name", Program: shop,
		Arrange: unknownAt(func(d *deployment, unknown string) { d.Find("role").Inputs["name"] = unknown }),
		Ways: []Way{{Take: func(u *User) {
			u.Prose("pulumi preview")[0].Says("2 to replace")
			u.Follow(u.Advice.Option("put the real value in"), "VALUE", u.Object("role").ID)
			u.Prose("pulumi up")
		}}},
	},
	{
		Check: "unknown-value", Name: "ID", Program: shop,
		Arrange: corrupt(func(d *deployment) { d.Find("role").ID = sig.UnknownStringValue }),
	},
	{
		Check: "unknown-value", Name: "ID in the outputs too", Program: shop,
		Arrange: unknownAt(func(d *deployment, unknown string) {
			d.Find("role").ID, d.Find("role").Outputs["id"] = sig.UnknownStringValue, unknown
		}),
		Ways: []Way{{Take: func(u *User) { u.Steps("ITS-ID", u.Object("role").ID) }}},
	},
}

func previewAndUpdate(u *User) {
	if preview := u.Prose("pulumi preview")[0]; strings.Contains(preview.Stdout, "replace") {
		u.Fatalf("the preview replaces something: %s", preview)
	}
	u.Prose("pulumi up")
}

// putIn sets a value that equals an object's ID.
func putIn(object string) Way {
	return Way{Option: "put the real value in", Take: func(u *User) { u.Option("VALUE", u.Object(object).ID) }}
}
