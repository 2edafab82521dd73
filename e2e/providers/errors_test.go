package providers

import (
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/e2e/advice"
	"github.com/stack-doctor/stack-doctor/e2e/harness"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

const stringType = "random:index/string:String"

const suffix = `suffix: {type: "` + stringType + `", properties: {length: 8, special: false}}`

var previewOnly = []string{"preview"}

func upgradeRandom(p *harness.Project) {
	p.UseTerraform("random", "3.9.0")
	up(p, "--refresh", "--run-program")
}

// misshape gives an output the form that another version may have stored. Such old entries have no delta.
func misshape(key string, value any) func(*harness.Project) {
	return func(p *harness.Project) {
		upgradeRandom(p)
		p.Corrupt(func(d *harness.Deployment) {
			d.Find("suffix").Outputs[key] = value
			delete(d.Find("suffix").Outputs, snapshot.RawStateDelta)
		})
	}
}

var errorScenarios = []advice.Scenario{
	{
		Cause: "provider-downgraded", Program: suffix, Fails: previewOnly,
		Forms: []advice.Form{advice.Live, advice.DiffAndState},
		Arrange: func(p *harness.Project) {
			upgradeRandom(p)
			p.UseTerraform("random", "3.1.0")
		},
		Ways: []advice.Way{
			{Option: "stay on the older version"},
			{Name: "the newer version", Take: func(u *advice.User) {
				u.Says("The state has the provider in version 3.9.0")
				u.UseTerraform("random", "3.9.0")
			}},
		},
	},
	{
		Cause: "state-undecodable", Program: suffix, Fails: previewOnly, Arrange: misshape("keepers", "none"),
		Ways: []advice.Way{
			{Option: "give the property its value", Take: func(u *advice.User) { u.Option("JSON-VALUE", "null") }},
			{Option: "remove the property", Take: func(u *advice.User) {
				u.Once(u.Quoted("pulumi refresh --preview-only")).Exits(1).Says(`property "keepers"`)
				u.Option()
				u.Prose("pulumi refresh --run-program")
			}},
		},
	},
	{
		Cause: "type-unknown", Program: suffix, Fails: []string{"refresh", "--yes"},
		Arrange: func(p *harness.Project) {
			p.Write("dropped.json", strings.ReplaceAll(p.Export(), stringType, "random:index/text:Text"))
			p.Pulumi("stack", "import", "--file", "dropped.json")
		},
		Ways: []advice.Way{{Option: "give it the new type", Take: func(u *advice.User) {
			u.Says("unknown resource token")
			u.Once(u.Advice.Option("forget it")[0]).Exits(0).Says("Abandoned in the cloud")
			u.Option("NEW-TYPE", stringType)
		}}},
	},
	{
		Cause: "plugin-missing", Name: "under a parameter", Program: suffix, Fails: []string{"refresh", "--yes"},
		Arrange: func(p *harness.Project) {
			p.Corrupt(func(d *harness.Deployment) {
				d.Find("default_3_1_0").Inputs[snapshot.PluginSettings].(statetest.Map)["version"] = "0.9.0"
			})
		},
		Ways: []advice.Way{
			{Option: "use another version", Take: func(u *advice.User) { u.Option("VERSION", "1.0.0") }},
			{Option: "download it from another URL", Take: func(u *advice.User) {
				u.Option("URL", "https://plugins.example")
				u.TryPulumi("refresh", "--yes").Says("from https://plugins.example")
				up(u.Project) // the program's version takes its place
			}},
		},
	},
}

func TestASchemaVersionThatTheNewProviderCannotUpgrade(t *testing.T) {
	t.Parallel()
	p := deployed(t, suffix)
	watch := p.WatchEntries()
	p.Corrupt(func(d *harness.Deployment) { d.Find("suffix").Outputs["__meta"] = `{"schema_version":"0"}` })
	p.UseTerraform("random", "3.9.0")
	p.Doctor("explain", "--stack", "dev").Exits(2).
		Says("state-undecodable", "Unable to Upgrade Resource State", "its upgrade guide says to go through")
	for _, version := range []string{"3.1.0", "3.9.0"} {
		p.UseTerraform("random", version)
		up(p, "--refresh", "--run-program")
	}
	watch.WantNoHarm()
}

func TestAPropertyThatAnUpgradeCannotRead(t *testing.T) {
	t.Parallel()
	p := deployed(t, suffix)
	watch := p.WatchEntries()
	p.Corrupt(func(d *harness.Deployment) { d.Find("suffix").Outputs["length"] = "eight" })
	p.UseTerraform("random", "3.9.0")
	answer := p.Doctor("explain", "--stack", "dev").Exits(2).Says("Unable to Read Previously Saved State")
	p.FillAndPursue(answer.Lines().Option("give the property its value"), "JSON-VALUE", "8")
	up(p)
	watch.WantNoHarm()
}
