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

// losePatternName loses a name that does not look generated.
func losePatternName(p *project) {
	p.Pulumi("config", "set", "--path", "pulumi:autonaming.pattern", "acme-${alphanum(5)}")
	p.Deploy(shop)
	loseName(p)
}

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

	{Cause: "autoname-missing", Program: shop, Arrange: loseName, Forms: []Form{Live, Export, Checkpoint, NoState}},
	{Cause: "autoname-missing", Name: "in doubt", Arrange: losePatternName, Forms: []Form{Live, Checkpoint}},
	{Cause: "autoname-missing", Name: "unlisted", Program: database, Arrange: unlist},
	{Cause: "autoname-missing", Name: "stale", Program: shop, Arrange: staleName},
	{
		Cause: "autoname-missing", Name: "stale and in no catalog", Program: team, Forms: []Form{Live, Export},
		Arrange: corrupt(func(d *deployment) { d.Find("team").Inputs["teamName"] = "team-0000000" }),
	},
}
