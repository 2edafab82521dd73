package advice

const (
	database = `reports: {type: "aws:athena/database:Database"}`
	team     = `team: {type: "github:index/team:Team"}`
)

var (
	loseName  = corrupt(func(d *deployment) { d.Lose("role", "name") })
	staleName = corrupt(func(d *deployment) { d.Find("role").Inputs["name"] = "role-0000000" })
	unlist    = corrupt(func(d *deployment) { d.Unlist("reports", "name") })
)

// loseNameOf loses a name from a pattern, which does not look generated.
func loseNameOf(pattern string) func(*project) {
	return func(p *project) {
		p.Pulumi("config", "set", "--path", "pulumi:autonaming.pattern", pattern)
		p.Deploy(shop)
		loseName(p)
	}
}

var losePatternName = loseNameOf("acme-${alphanum(5)}")

// askAgain follows the advice to let explain run the preview, and then what that advises.
var askAgain = Way{Take: func(u *User) { u.Follow(u.Once(u.Advice.Steps()[0]).Exits(1).Lines().Commands()) }}

var names = []Scenario{
	{Check: "autoname-missing", Program: shop, Arrange: loseName, Forms: everyForm, Ways: []Way{{Undo: true}}},
	{
		Check: "autoname-missing", Name: "in doubt", Arrange: losePatternName,
		Ways: []Way{{}, {Name: "settled by a preview", Take: func(u *User) {
			u.Write("preview.json", u.Prose("pulumi preview")[0].Stdout)
			u.Follow(u.Doctor("scan", "--stack", "dev", "--preview", "preview.json").Lines().After("Next, repair it"))
		}}},
	},
	{Check: "autoname-stale", Program: shop, Arrange: staleName},
	{Check: "autoname-unlisted", Program: database, Arrange: unlist},

	{
		Cause: "autoname-missing", Program: shop, Arrange: loseName,
		Forms: []Form{Live, Export, Checkpoint, NoState, DiffAlone, DiffAndState, ProgressAndState},
	},
	{
		Cause: "autoname-missing", Name: "protected", Program: fixedRole("", "protect: true"), Arrange: loseName,
		Forms: []Form{Live, NoState, DiffAlone},
	},
	{
		Cause: "autoname-missing", Name: "in doubt", Arrange: losePatternName,
		Forms: []Form{Live, Checkpoint},
	},
	{
		Cause: "autoname-missing", Name: "from a pattern", Arrange: loseNameOf("acme-${name}-${hex(12)}"),
		Forms: []Form{DiffAndState},
	},
	{
		Cause: "autoname-missing", Name: "from a pattern, unproven", Arrange: loseNameOf("acme-${name}-${hex(12)}"),
		Forms: []Form{DiffAlone}, Ways: []Way{askAgain},
	},
	{
		Cause: "property-changed", Name: "with no values", Program: shop, Arrange: loseName,
		Forms: []Form{ProgressAlone}, Ways: []Way{askAgain},
	},
	{Cause: "autoname-missing", Name: "unlisted", Program: database, Arrange: unlist, Forms: []Form{Live, DiffAlone}},
	{Cause: "autoname-missing", Name: "stale", Program: shop, Arrange: staleName, Forms: []Form{Live, DiffAndState}},
	{
		Cause: "autoname-missing", Name: "stale and in no catalog", Program: team, Forms: []Form{Live, Export},
		Arrange: corrupt(func(d *deployment) { d.Find("team").Inputs["teamName"] = "team-0000000" }),
	},
}
