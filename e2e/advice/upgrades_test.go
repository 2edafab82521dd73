package advice

// The upgrades of real providers are in package providers. These are the ones that those do not have.

const (
	roleAtSix     = `role: {type: "aws:iam/role:Role", properties: {target: one}, options: {version: 6.1.0}}`
	strictDefault = `note: {type: "strict:index:Note", options: {version: 0.0.7}}`
	strictOwn     = `
own: {type: "pulumi:providers:strict", options: {version: 0.0.7}}
note: {type: "strict:index:Note", options: {provider: "${own}"}}`
)

// storedByOlderVersion is an Arrange that changes the role's inputs and outputs alike, and upgrades its provider.
func storedByOlderVersion(change func(properties map[string]any)) func(*project) {
	return func(p *project) {
		p.Corrupt(func(d *deployment) {
			role := d.Find("role")
			change(role.Inputs)
			change(role.Outputs)
			delete(role.Outputs, "__pulumi_raw_state_delta")
		})
		Edit(p, "6.1.0", "7.0.0")
	}
}

// afterSaying is the way that runs the commands, once the advice has said some things.
func afterSaying(texts ...string) Way {
	return Way{Take: func(u *User) {
		for _, text := range texts {
			u.Says(text)
		}
		u.Steps()
	}}
}

// keepNote follows the commands. The judge does not know the provider strict, so this looks at the ID.
var keepNote = Way{Take: func(u *User) {
	watch := u.WatchEntries()
	u.Says("from version 0.0.7 to 0.0.8")
	u.Steps()
	up(u.Project)
	watch.WantNoHarm()
}}

var upgrades = []Scenario{
	{
		Cause: "provider-upgraded", Program: roleAtSix, Forms: []Form{Live, NoState},
		Arrange: func(p *project) {
			p.Corrupt(func(d *deployment) {
				delete(d.Find("role").Outputs, "target")
				delete(d.Find("role").Outputs, "__pulumi_raw_state_delta")
			})
			Edit(p, "6.1.0", "7.0.0")
		},
		Ways: []Way{afterSaying("from version 6.1.0 to 7.0.0", `outputs.target: (absent) => "one"`)},
	},
	{
		Cause: "property-changed", Name: "a new default", Program: roleAtSix, Forms: []Form{Live, NoState},
		Arrange: storedByOlderVersion(func(properties map[string]any) { delete(properties, "path") }),
		Ways:    []Way{afterSaying("the provider's new default", "from version 6.1.0 to 7.0.0")},
	},
	{
		Cause: "property-changed", Name: "another default", Program: roleAtSix,
		Arrange: func(p *project) {
			p.Deploy(replaceAll(p, roleAtSix, "target: one", "path: /old/"))
			p.Corrupt(func(d *deployment) { d.Lose("role", "path") })
			Edit(p, "path: /old/", "note: ''", "6.1.0", "7.0.0")
		},
		Ways: []Way{changeProgram("old value", "and the object has another", "note: ''", "path: /old/")},
	},
	{
		Cause: "property-changed", Name: "an argument with a new name", Program: roleAtSix,
		Arrange: storedByOlderVersion(func(properties map[string]any) {
			properties["goal"] = properties["target"]
			delete(properties, "target")
		}),
		Ways: []Way{afterSaying("from goal to target", "from version 6.1.0 to 7.0.0")},
	},
	{
		Cause: "provider-changed", Name: "the version of a default provider", Program: strictDefault,
		Arrange: edit("0.0.7", "0.0.8"), Forms: []Form{Live, NoState, DiffAlone}, Ways: []Way{keepNote},
	},
	{
		Cause: "provider-changed", Name: "the version of an explicit provider", Program: strictOwn,
		Arrange: edit("0.0.7", "0.0.8"), Ways: []Way{keepNote},
	},
}
