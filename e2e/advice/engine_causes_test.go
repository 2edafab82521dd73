package advice

import (
	"slices"
	"strings"
)

const (
	roleURN      = urnPrefix + "aws:iam/role:Role::role"
	zoneLine     = `zone: {type: "azure:dns/zone:Zone", properties: {name: example}}`
	firstTrigger = `replacementTrigger: "${source.echo}"`
	// The bucket of later is declared inside an apply, on a value that is unknown while the note of source changes.
	insideAnApply = source + `
later: {type: "lab:index:Later", properties: {after: "${source.echo}"}}`
)

// explainRun is an Ask for the JSON of another command than a plain preview, with the stack's state.
func explainRun(args ...string) func(*project) result {
	return func(p *project) result {
		p.Write("run.json", p.TryPulumi(slices.Concat(args, one("--json"))...).Stdout)
		return p.Doctor("explain", "run.json", "--stack", "dev")
	}
}

// leaveAlone is a way that changes nothing, and so lets the judge's own update run.
func leaveAlone(name, says string, want outcome) Way {
	return Way{Name: name, Outcome: want, Take: func(u *User) { u.Says(says) }}
}

// interruptReplacement leaves the role deleted and not created again.
func interruptReplacement(p *project) {
	Edit(p, "t: one", "t: two")
	failedUpdate(p, "create fails fixed")
}

var resume = leaveAlone("update", "Let the update run", outcome{Created: one("fixed")})

// engineCauses are those that lie in no input.
var engineCauses = []Scenario{
	{
		Cause: "replace-flag", Program: shop, Ask: explainRun("preview", "--replace", roleURN),
		Ways: []Way{leaveAlone("without the flag", "take that flag out of the command", outcome{})},
	},
	{
		Cause: "pending-replacement", Program: fixedRole("name: fixed, target: one", ""),
		Arrange: interruptReplacement, Forms: []Form{Live, DiffAndState, ProgressAndState}, Ways: []Way{resume},
	},
	{
		Cause: "pending-replacement", Name: "with the old program", Program: fixedRole("name: fixed, target: one", ""),
		Forms: []Form{NoState}, Ways: []Way{resume},
		Arrange: func(p *project) {
			interruptReplacement(p)
			Edit(p, "t: two", "t: one")
		},
	},
	{
		Cause: "triggered", Name: "the first, unknown", Program: source + "\n" + fixedRole("", ""),
		Arrange: edit("first", "second", "options: {", "options: {"+firstTrigger),
		Ways: []Way{changeProgram("take it out", "take the trigger out", firstTrigger, ""), {
			Name: "update", Take: func(u *User) {
				u.Says("The real update does not replace a resource for its first trigger")
				up(u.Project)
			},
		}},
	},
	{
		Cause: "triggered", Name: "in events", Program: fixedRole("", "replacementTrigger: one"),
		Arrange: edit("r: one", "r: two"),
		Ask: func(p *project) result {
			events := p.Run("PULUMI_ENABLE_STREAMING_JSON_PREVIEW=true", "pulumi", "preview", "--json", "-s", "dev")
			p.Write("events.json", events.Stdout)
			return p.Doctor("explain", "events.json", "--stack", "dev")
		},
		Ways: []Way{{Take: func(u *User) {
			u.Once(u.Advice.Steps()[0]).Says("triggered: real", "give the trigger its old value")
			u.Edit("r: two", "r: one")
		}}},
	},
	{
		Cause: "init-errors",
		Arrange: func(p *project) {
			p.Program(fixedRole("", `replaceOnChanges: ["*"]`))
			failedUpdate(p, "create fails-after role")
		},
		Ways: []Way{changeProgram("no wildcard", "list only properties in replaceOnChanges", `"*"`, "note")},
	},
	{
		Cause: "removed", Name: "along with a replacement", Forms: []Form{Live},
		Program: fixedRole("name: fixed, target: one", "") + `
assets: {type: "aws:s3/bucket:Bucket", properties: {target: "${role.arn}"}}`,
		Arrange: func(p *project) { p.Program(fixedRole("name: fixed, target: two", "")) },
		Ways: []Way{
			{Outcome: outcome{Deleted: one("fixed"), Created: one("fixed"), Abandoned: one("assets")}},
			leaveAlone("update", "Pulumi deletes it along with a replacement",
				outcome{Deleted: []string{"fixed", "assets"}, Created: one("fixed")}),
		},
	},
	{
		Cause: "unexplained", Name: "stopped at a protected resource",
		Program: fixedRole("name: fixed, target: one", "") + `
assets: {type: "aws:s3/bucket:Bucket", properties: {target: "${role.arn}"}, options: {protect: true}}`,
		Arrange: edit("t: one", "t: two"), Forms: []Form{NoState},
		Ways: []Way{{Take: func(u *User) {
			u.Says("assets (holds data, protected)")
			u.Once(u.Advice.Steps()[0]).Says("property-changed: real", "assets (holds data, protected)")
			u.Edit("t: two", "t: one")
		}}},
	},
	{
		Cause: "import-option", Program: zoneLine, Forms: []Form{Live, NoState, ProgressAlone},
		Arrange: edit("example}", "example}, options: {import: example}"),
		Ways:    []Way{changeProgram("remove it", "remove the option import", ", options: {import: example}", "")},
	},
	{
		Cause: "component-changed", Name: "to custom", Program: `thing: {type: "lab:index:Group"}`,
		Forms: []Form{Live, DiffAlone, DiffAndState},
		Arrange: func(p *project) {
			p.Program(`thing: {type: "aws:iam/role:Role", properties: {name: fixed}, options: {aliases: ["` +
				urnPrefix + `lab:index:Group::thing"]}}`)
		},
		Ways: []Way{leaveAlone("update", "let the update run", outcome{Created: one("fixed")})},
	},
	{
		Cause: "component-changed", Name: "to custom, whose object exists",
		Program: `thing: {type: "lab:index:Group"}` + "\n" + fixedRole("name: fixed", ""),
		Arrange: func(p *project) {
			p.Pulumi("state", "delete", "--yes", roleURN)
			p.Program(`thing: {type: "aws:iam/role:Role", properties: {name: fixed}, options: {aliases: ["` +
				urnPrefix + `lab:index:Group::thing"]}}`)
		},
		Ways: []Way{importTheRole},
	},
	{
		Cause: "component-changed", Name: "to a component", Program: fixedRole("name: fixed", ""),
		Arrange: func(p *project) {
			p.Program(`role: {type: "lab:index:Group", options: {aliases: ["` + roleURN + `"]}}`)
		},
		Ways: []Way{
			{Outcome: outcome{Abandoned: one("fixed")}},
			leaveAlone("update", "Pulumi deletes the old object", outcome{Deleted: one("fixed")}),
		},
	},
	{
		Cause: "ownership-changed", Name: "to get", Program: fixedRole("name: fixed", "") + "\n" + otherRole,
		Arrange: func(p *project) { p.Program(readRole("other") + "\n" + otherRole) },
		Ways: []Way{
			leaveAlone("update", "Pulumi deletes the object", outcome{Deleted: one("fixed")}),
			{Name: "the same ID", Outcome: outcome{Abandoned: one("fixed")}, Take: func(u *User) {
				u.Says("give get exactly the ID that the state has")
				u.Edit("id: other", "id: fixed")
			}},
		},
	},
	{
		Cause: "ownership-changed", Name: "from get", Program: fixedRole("name: fixed", ""),
		Arrange: func(p *project) {
			p.Deploy(readRole("fixed"))
			p.Program(fixedRole("name: fixed", ""))
		},
		Ways: []Way{importTheRole},
	},
	{
		Cause: "destroy", Program: shop, Ask: explainRun("destroy", "--preview-only"),
		Ways: []Way{
			leaveAlone("update", "do not run the destroy", outcome{}),
			{Outcome: outcome{Abandoned: []string{"role", "invoke", "assets"}}, Take: func(u *User) {
				u.Steps()
				u.Pulumi("destroy", "--yes", "--skip-preview")
				u.Program(`group: {type: "lab:index:Group"}`)
			}},
		},
	},
	{
		Cause: "gone", Program: shop, Ask: explainRun("refresh", "--preview-only"),
		Arrange: func(p *project) { p.DeleteByHand(p.Object("assets")) },
		Ways:    []Way{leaveAlone("refresh", "The next update then creates a new", outcome{Created: one("assets")})},
	},
	{
		Cause: "removed", Name: "inside an apply", Program: insideAnApply, Arrange: edit("first", "second"),
		Ways: []Way{
			{Name: "update", Take: func(u *User) {
				u.Says("if it is still there, the update will not remove it")
				up(u.Project)
			}},
			{Name: "retained", Take: func(u *User) {
				u.Steps()
				up(u.Project)
			}},
		},
	},
	{
		Cause: "removed", Name: "protected", Program: fixedRole("", "protect: true") + "\n" + assetsLine,
		Arrange: func(p *project) { p.Program(assetsLine) }, Forms: []Form{Live, NoState, DiffAlone, ProgressAlone},
		Ways: []Way{{Name: "put it back", Take: func(u *User) {
			u.Says("(protected)")
			if strings.Contains(u.Answer.Stdout, "unprotect") {
				u.Error("the answer speaks of unprotecting")
			}
			u.Program(fixedRole("", "protect: true") + "\n" + assetsLine)
		}}},
	},
}

const otherRole = `other: {type: "aws:iam/role:Role", properties: {name: other}}`

func readRole(id string) string { return `role: {type: "aws:iam/role:Role", get: {id: ` + id + `}}` }

var importTheRole = Way{Name: "import", Take: func(u *User) {
	u.Says("give the resource the option import")
	u.Edit("options: {", "options: {import: fixed, ")
	u.Doctor("explain", "--stack", "dev").Says("import-option", "No object is created or deleted")
	up(u.Project)
}}
